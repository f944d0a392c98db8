// The lists of pages: show the passed exercises of each chapter, and let a keyboard reach them.
import { button, element } from "./bar";
import * as store from "./store";

/** The names of each page's exercises, from arrival.py. */
const exercises: Record<string, string[]> = JSON.parse(
  document.getElementById("exercises-by-page")?.textContent ?? "{}",
);

const namesAt = (link: HTMLAnchorElement) => exercises[link.pathname.split("/").at(-1) ?? ""] ?? [];

function showProgress() {
  const passed = store.all("passed");
  const count = (names: string[]) => names.filter((name) => name in passed).length;
  for (const old of document.querySelectorAll(".passes")) old.remove();

  for (const link of document.querySelectorAll<HTMLAnchorElement>(".toctree-l1 > a")) {
    const names = namesAt(link);
    if (names.length === 0) continue;
    const done = count(names);
    const badge = element("span", { className: "passes", role: "img" });
    badge.textContent = `${done === names.length ? "✓ " : ""}${done}/${names.length}`;
    badge.title = badge.ariaLabel = `${done} of ${names.length} exercises passed`;
    badge.style.setProperty("--done", `${(100 * done) / names.length}%`);
    link.append(badge);
  }

  const begin = document.querySelector<HTMLAnchorElement>("a.begin");
  const all = Object.values(exercises).flat();
  if (!begin || count(all) === 0) return;
  const textContent = `You have passed ${count(all)} of the ${all.length} exercises in these pages.`;
  begin.after(element("span", { className: "passes", textContent }));
  const chapters = [...document.querySelectorAll<HTMLAnchorElement>("article .toctree-l1 > a")];
  const next = chapters.find((link) => count(namesAt(link)) < namesAt(link).length);
  if (next) {
    begin.href = next.href;
    begin.textContent = `Carry on: ${next.firstChild?.textContent}`;
  }
}

/** The theme opens a narrow screen's sidebar with a label, which Tab passes by. */
function openSidebarWithAButton() {
  const label = document.querySelector<HTMLLabelElement>("label.nav-overlay-icon");
  const toggle = label?.control;
  if (!label || !toggle) return;
  const opener = button("", () => toggle.click(), label.className);
  opener.ariaLabel = "All pages";
  opener.append(...label.children);
  label.replaceWith(opener);
}

openSidebarWithAButton();
showProgress();
// A pass in this page, in another tab, or in a page that the Back button has just left.
for (const event of ["coolant-stored", "storage", "pageshow"]) {
  addEventListener(event, showProgress);
}
