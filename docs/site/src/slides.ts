// A deck from slides.py: show one slide at a time, and its steps one by one.

const SLIDE_WIDTH = 920; // pixels: it is laid out so wide, and then enlarged, pictures and all
const SMALLEST = 0.55; // of the full size. A slide that still does not fit scrolls

const byId = (id: string) => document.getElementById(id) as HTMLElement;
const main = document.querySelector("main") as HTMLElement;
const slides = [...document.querySelectorAll<HTMLElement>(".slide")];
const steps = [...document.querySelectorAll<HTMLElement>(".step")];
const slideOf = (step: number) => steps[step]?.parentElement as HTMLElement;
let current = 0;

function show(step: number) {
  current = Math.max(0, Math.min(step, steps.length - 1));
  const slide = slideOf(current);
  for (const each of slides) each.hidden = each !== slide;
  for (const [at, each] of steps.entries()) each.classList.toggle("later", at > current);
  const number = slides.indexOf(slide) + 1;
  byId("place").textContent = `${number} / ${slides.length}`;
  history.replaceState(null, "", `#${number}`);
  fit();
  main.scrollTop = 0;
  if (steps[current] !== slide.querySelector(".step")) {
    steps[current]?.scrollIntoView({ block: "nearest" });
  }
}

/** Make the slide as large as fits. A phone scrolls instead, since its text is small already. */
function fit() {
  const slide = slideOf(current);
  slide.style.zoom = "";
  if (!matchMedia("(min-width: 700px) and (min-height: 500px)").matches) return;
  const largest = innerWidth / SLIDE_WIDTH;
  for (let size = 1; size >= SMALLEST; size -= 0.04) {
    slide.style.zoom = String(size * largest);
    if (main.scrollHeight <= main.clientHeight && main.scrollWidth <= main.clientWidth) break;
  }
}

function followAddress() {
  const slide = slides[Number(location.hash.slice(1)) - 1];
  show(steps.findIndex((step) => step.parentElement === slide));
}

function toggleNotes() {
  byId("notes").ariaPressed = String(document.body.classList.toggle("with-notes"));
  fit();
}

const on = () => show(current + 1);
const back = () => show(current - 1);
const keys: Record<string, () => void> = {
  arrowright: on,
  pagedown: on,
  " ": on,
  arrowleft: back,
  pageup: back,
  home: () => show(0),
  end: () => show(steps.length - 1),
  n: toggleNotes,
  f: () =>
    document.fullscreenElement
      ? document.exitFullscreen()
      : document.documentElement.requestFullscreen(),
};
const isControl = (event: Event) => (event.target as Element).closest("a, button, summary");

addEventListener("keydown", (event) => {
  const action = keys[event.key.toLowerCase()];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === " " && isControl(event)) return;
  event.preventDefault();
  action();
});
main.addEventListener("click", (event) => {
  if (!isControl(event) && !getSelection()?.toString()) on();
});
byId("on").onclick = on;
byId("back").onclick = back;
byId("notes").onclick = toggleNotes;
addEventListener("hashchange", followAddress);
addEventListener("resize", fit);
main.addEventListener("toggle", fit, { capture: true }); // a fold has opened
// Formulas and pictures have their size only some time after the page has loaded.
addEventListener("load", async () => {
  await (window as { MathJax?: { startup?: { promise: Promise<void> } } }).MathJax?.startup
    ?.promise;
  fit();
});
followAddress();

export {};
