// Runs on every page of the site. Nothing large is loaded before a click asks for it.
import { button, element } from "./bar";
import { addEditor } from "./exercise";
import type { Cell } from "./messages";
import { addPanel } from "./panel";
import type { Python } from "./python";
import { keepCodeOutOfExcerpts, letWideThingsScroll, nameTheParts } from "./reading";
import { addStoredSeal } from "./seal";
import * as store from "./store";
import "./page.css";

const cells: Cell[] = JSON.parse(document.getElementById("code-cells")?.textContent ?? "[]");
const labs = cells.filter((cell) => cell.widget === "lab");

/** The cells above `cell`, with the learner's passed answers in them. */
function above(cell: Cell): string[] {
  const passed = store.all("passed");
  return cells
    .filter(({ index }) => index < cell.index)
    .map(({ exercise, source }) => (exercise && passed[exercise]) || source);
}

function download() {
  const href = URL.createObjectURL(store.answersFile());
  element("a", { href, download: "coolant-answers.json" }).click();
}

/** Run the cell after a broken program again, on the learner's `code`. */
async function showSymptom(cell: Cell, python: Python, code: string) {
  const next = cells[cells.indexOf(cell) + 1];
  if (!cell.debugging || !next) return;
  const earlier = [...above(cell), code];
  const html = await python.ask("output", { earlier, source: next.source });
  const innerHTML = `<p><i>From your code, as you last checked it.</i></p>${html}`;
  const output = element("div", { className: "output text_html live-symptom", innerHTML });
  document.querySelector(`#cell-${next.index} .cell_output`)?.replaceChildren(output);
}

for (const cell of cells) {
  const node = document.getElementById(`cell-${cell.index}`);
  if (node && cell.exercise) {
    const afterCheck = (python: Python, code: string) => showSymptom(cell, python, code);
    addEditor(node, cell.exercise, cell.source, () => above(cell), afterCheck);
  } else if (node && cell.widget) addPanel(node, cell, labs.indexOf(cell) + 1, () => above(cell));
}
const seals: Record<string, string> = JSON.parse(
  document.getElementById("stored-seals")?.textContent ?? "{}",
);
for (const [id, file] of Object.entries(seals)) {
  const node = document.getElementById(id);
  const seal = node?.querySelector<HTMLElement>(".coolant-sealed");
  if (node && seal) addStoredSeal(node, seal, file);
}
for (const place of document.querySelectorAll(".live-download")) {
  place.prepend(button("Download my answers", download));
}
nameTheParts();
letWideThingsScroll();
keepCodeOutOfExcerpts();
