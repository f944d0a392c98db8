// An exercise's cell: an editor, and a button that runs the course's own check.
import { Bar, button, element } from "./bar";
import { Editor } from "./editor";
import type { Python } from "./python";
import * as store from "./store";

const PASSED_BEFORE = "This code passed an earlier check, but not this one.";

export function addExercise(
  cell: HTMLElement,
  name: string,
  blank: string,
  earlier: () => string[],
  afterCheck: (python: Python, code: string, passed: boolean) => Promise<void>,
) {
  const result = element("div", { className: "live-result", ariaLive: "polite" });
  const stored = cell.querySelector(".cell_output");
  const passedCode = () => store.all("passed")[name];

  const standing = () => {
    const passed = passedCode();
    bringBack.hidden = passed === undefined || passed === editor.text;
    if (!store.isKeeping()) return store.NOT_KEPT;
    if (passed === undefined) return "";
    if (passed === editor.text) return "✓ This code has passed.";
    return "Other code of yours has passed. It is kept, and the cells below use it.";
  };
  const check = () =>
    bar.run("Checking…", async (python) => {
      const code = editor.text;
      result.replaceChildren();
      const reply = await python.ask("check", { earlier: earlier(), name, code });
      const passed = reply.status === "passed";
      if (passed) store.set("passed", name, code);
      stored?.toggleAttribute("hidden", true);
      result.append(
        element("pre", { className: "live-printed", textContent: reply.printed, tabIndex: 0 }),
        element("div", { innerHTML: reply.html }),
      );
      if (reply.status !== "stopped") {
        bar.say("Running the cells below…");
        await afterCheck(python, code, passed);
      }
      return !passed && code === passedCode() ? PASSED_BEFORE : standing();
    });

  const editor = new Editor("answer", name, blank, check);
  const bringBack = button("Bring back the code that passed", () =>
    editor.replace(passedCode() ?? blank),
  );
  const checkButton = button("Check", check, "live-main");
  const bar = new Bar(checkButton, editor.startAgain, editor.undo, bringBack);
  editor.onChange = () => bar.say(standing());
  editor.onChange();
  stored?.toggleAttribute("hidden", passedCode() !== undefined);
  cell.dataset.exercise = name;
  cell.querySelector(".cell_input")?.replaceWith(editor.node, bar.node, result);
}
