// An ordinary cell: it can be run and edited, or else its result is marked as stored.
import { Bar, button, element } from "./bar";
import { Editor } from "./editor";
import type { Cell, Requests } from "./messages";
import type { Python } from "./python";
import { letWideThingsScroll } from "./reading";
import * as store from "./store";

export type Run = (python: Python) => Promise<void>;

const STORED = "Stored result, from the course's own code.";
const USES_SOLUTION = "The cells below use the course's solution.";

/** Put a cell's code out of sight, behind `title`. */
export function fold(node: HTMLElement, title: string) {
  const input = node.querySelector(".cell_input");
  const details = element("details", { className: "live-fold" });
  details.append(element("summary", { textContent: title }));
  input?.before(details);
  if (input) details.append(input);
}

export function markStored(node: HTMLElement, cell: Cell) {
  const output = node.querySelector(".cell_output");
  if (!cell.helper) {
    const textContent = `${STORED} This cell runs only in Jupyter.`;
    output?.before(element("p", { className: "live-note", textContent }));
  }
  for (const line of output?.querySelectorAll("div") ?? []) {
    if (line.textContent === USES_SOLUTION) {
      line.textContent = "Until your code passes, the cells below use the course's solution.";
    }
  }
}

/** `answered` names the exercises for which the cell gets the learner's code. */
export function addRunner(
  node: HTMLElement,
  cell: Cell,
  earlier: () => string[],
  answered: () => string[],
): Run {
  const input = node.querySelector<HTMLElement>(".live-fold, .cell_input");
  const stored = node.querySelector(".cell_output");
  const output = element("div", { className: "output text_html live-output" });
  const place = element("div", { className: "cell_output", hidden: true });
  place.append(output);

  const work = async (python: Python) => {
    const source = store.all("cell")[cell.id] || cell.source;
    const reply = await python.ask("output", { earlier: earlier(), source });
    stored?.remove();
    output.innerHTML = reply.html;
    place.hidden = !reply.html;
    letWideThingsScroll();
    return store.isKeeping() ? whoseCode(reply, answered()) : store.NOT_KEPT;
  };
  const run = () => bar.run("Running…", work);
  const edit = () => {
    const editor = new Editor("cell", cell.id, cell.source, run);
    editor.onChange = () =>
      bar.say(store.isKeeping() ? "Changed, and not run yet." : store.NOT_KEPT);
    input?.replaceWith(editor.node);
    editButton.replaceWith(editor.startAgain, editor.undo);
    return editor;
  };
  const editButton = button("Edit", () =>
    edit().node.querySelector<HTMLElement>(".cm-content")?.focus(),
  );
  const bar = new Bar(button("Run", run, "live-run"), editButton);

  input?.after(bar.node, place);
  if (stored) bar.say(STORED);
  if (store.all("cell")[cell.id]) edit();
  return async (python) => bar.say(await work(python));
}

function whoseCode({ defined, solutions }: Requests["output"][1], answered: string[]) {
  const own = defined.filter((name) => answered.includes(name));
  const parts = [];
  if (own.length) parts.push(`your ${own.join(", ")}`);
  if (solutions.length) parts.push(`the course's ${solutions.join(", ")}`);
  return parts.length ? `Ran in this page, with ${parts.join(" and ")}.` : "Ran in this page.";
}
