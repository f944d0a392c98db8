// An exercise's cell: an editor, and a button that runs the course's own check.
import { Bar, button, element } from "./bar";
import type { Python } from "./python";
import * as store from "./store";

const INDENT = "    ";
const NOT_KEPT = "This browser is not keeping your work. Download your answers before you leave.";

export function addEditor(
  cell: HTMLElement,
  name: string,
  blank: string,
  earlier: () => string[],
  afterCheck: (python: Python, code: string) => Promise<void>,
) {
  const editor = element("textarea", {
    className: "live-editor",
    ariaLabel: `Your code for ${name}. Tab indents; press Escape, then Tab, to leave.`,
    spellcheck: false,
    autocapitalize: "off",
  });
  editor.setAttribute("autocorrect", "off");
  const result = element("div", { className: "live-result", ariaLive: "polite" });
  const stored = cell.querySelector(".cell_output");
  const standing = () =>
    !store.isKeeping() ? NOT_KEPT : name in store.all("passed") ? "✓ You have passed this." : "";

  const check = () =>
    bar.run("Checking…", async (python) => {
      const code = editor.value;
      result.replaceChildren();
      const reply = await python.ask("check", { earlier: earlier(), name, code });
      if (reply.status === "passed") store.set("passed", name, code);
      stored?.toggleAttribute("hidden", true);
      result.append(
        element("pre", { className: "live-printed", textContent: reply.printed, tabIndex: 0 }),
        element("div", { innerHTML: reply.html }),
      );
      if (reply.status !== "stopped") await afterCheck(python, code);
      return standing();
    });
  const startAgain = () => {
    editor.select();
    type(editor, blank);
    bar.say("Undo brings your code back.");
  };
  const bar = new Bar(button("Check", check, "live-main"), button("Start again", startAgain));

  const fit = () => {
    editor.style.height = "0";
    editor.style.height = `${editor.scrollHeight + 4}px`;
  };
  const load = () => {
    const text = store.all("answer")[name] || blank;
    if (editor.value !== text) editor.value = text;
    fit();
    bar.say(standing());
  };
  editor.oninput = () => {
    store.set("answer", name, editor.value === blank ? "" : editor.value);
    if (!store.isKeeping()) bar.say(NOT_KEPT);
    fit();
  };
  addEventListener("storage", ({ key }) => key?.endsWith(`/${name}`) && load());
  addKeys(editor, check);
  addEventListener("resize", fit);
  stored?.toggleAttribute("hidden", name in store.all("passed"));
  cell.dataset.exercise = name;
  cell.querySelector(".cell_input")?.replaceWith(editor, bar.node, result);
  load();
}

/** Put text in as typing does. No newer call keeps the browser's Undo. */
function type(editor: HTMLTextAreaElement, text: string) {
  editor.focus();
  document.execCommand("insertText", false, text);
}

function addKeys(editor: HTMLTextAreaElement, check: () => void) {
  let leaving = false;
  editor.onkeydown = (event) => {
    const { value, selectionStart: start, selectionEnd: end } = editor;
    const lineStart = value.slice(0, start).lastIndexOf("\n") + 1;
    const line = value.slice(lineStart, start);
    const mayLeave = leaving;
    leaving = event.key === "Escape" || (leaving && event.key === "Shift");
    if (event.key === "Enter" && (event.shiftKey || event.ctrlKey || event.metaKey)) {
      check();
    } else if (event.key === "Enter" && !event.isComposing) {
      type(editor, `\n${line.match(/^ */)?.[0]}${line.trimEnd().endsWith(":") ? INDENT : ""}`);
    } else if (event.key !== "Tab" || mayLeave) {
      return;
    } else if (start === end && !event.shiftKey) {
      type(editor, INDENT);
    } else {
      const lines = value.slice(lineStart, end);
      const moved = event.shiftKey
        ? lines.replace(/^ {1,4}/gm, "")
        : lines.replace(/^(?=.)/gm, INDENT);
      editor.setSelectionRange(lineStart, end);
      type(editor, moved);
      if (start !== end) editor.selectionStart = lineStart;
    }
    event.preventDefault();
  };
}
