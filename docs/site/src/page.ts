// Runs on every page of the site. Nothing large is loaded before a click asks for it.
import { button, element } from "./bar";
import { addEditor } from "./exercise";
import type { Cell } from "./messages";
import { addPanel } from "./panel";
import { keepCodeOutOfExcerpts, letWideThingsScroll, nameTheParts } from "./reading";
import { countLooks } from "./seal";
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

for (const cell of cells) {
  const node = document.getElementById(`cell-${cell.index}`);
  if (node && cell.exercise) addEditor(node, cell.exercise, cell.source, () => above(cell));
  else if (node && cell.widget)
    addPanel(node, cell.source, labs.indexOf(cell) + 1, () => above(cell));
}
for (const place of document.querySelectorAll(".live-download")) {
  place.prepend(button("Download my answers", download));
}
for (const seal of document.querySelectorAll<HTMLElement>(".coolant-sealed")) countLooks(seal);
nameTheParts();
letWideThingsScroll();
keepCodeOutOfExcerpts();
