// Runs on a chapter's page, before page.ts: gives each code cell its buttons.
import { button, element } from "./bar";
import { addRunner, fold, markStored, type Run } from "./code";
import { addExercise } from "./exercise";
import type { Cell } from "./messages";
import { addPanel } from "./panel";
import type { Python } from "./python";
import { addStoredSeal } from "./seal";
import * as store from "./store";

const fromBuild = (id: string) => JSON.parse(document.getElementById(id)?.textContent ?? "null");
const cells: Cell[] = fromBuild("code-cells") ?? [];
const storedSeals: Record<string, string> = fromBuild("stored-seals") ?? {};
const labs = cells.filter((cell) => cell.widget === "lab");
const runs = new Map<Cell, Run>();
/** For the cell that shows a broken program's symptom: the code that was last checked. */
const attempts = new Map<Cell, Record<string, string>>();

/** The learner's answers that `cell` runs with. */
const answersFor = (cell: Cell) => ({ ...store.all("passed"), ...attempts.get(cell) });

/** The cells above `cell`, with the learner's answers and edits in them. */
function above(cell: Cell): string[] {
  const answers = answersFor(cell);
  const edits = store.all("cell");
  return cells
    .slice(0, cells.indexOf(cell))
    .map(({ exercise, id, source }) => (exercise ? answers[exercise] : edits[id]) || source);
}

/** After a check, run the cells that show its result, as far as the next exercise. */
async function runBelow(cell: Cell, python: Python, code: string, passed: boolean) {
  const name = cell.exercise ?? "";
  const below = cells.slice(cells.indexOf(cell) + 1);
  const symptom = cell.debugging ? below[0] : undefined;
  if (symptom) attempts.set(symptom, { [name]: code });
  for (const next of below) {
    if (next.exercise) break;
    const showsAnswer = passed && next.shows && next.uses.includes(name);
    if (next === symptom || showsAnswer) await runs.get(next)?.(python);
  }
}

function download() {
  const href = URL.createObjectURL(store.answersFile());
  element("a", { href, download: "coolant-answers.json" }).click();
}

for (const cell of cells) {
  const node = document.getElementById(`cell-${cell.index}`);
  if (!node) continue;
  const earlier = () => above(cell);
  if (cell.folded) fold(node, cell.folded);
  if (cell.exercise) {
    addExercise(node, cell.exercise, cell.source, earlier, (...check) => runBelow(cell, ...check));
  } else if (cell.widget) {
    addPanel(node, cell, labs.indexOf(cell) + 1, earlier);
  } else if (cell.runs) {
    const answered = () => Object.keys(answersFor(cell));
    runs.set(cell, addRunner(node, cell, earlier, answered));
  } else if (!(node.id in storedSeals)) {
    markStored(node, cell);
  }
}
for (const [id, file] of Object.entries(storedSeals)) {
  const node = document.getElementById(id);
  const seal = node?.querySelector<HTMLElement>(".coolant-sealed");
  if (node && seal) addStoredSeal(node, seal, file);
}
for (const place of document.querySelectorAll(".live-download")) {
  place.prepend(button("Download my answers", download));
}
