// The front page: play the recording, until the live lab takes its place.
import { button } from "./bar";
import type { Cell } from "./messages";
import { addPanel } from "./panel";

const LAB = { source: "from kernel.arrival import FrontLab\nFrontLab()", widget: "lab" } as Cell;
const FRAME_TIME = 100; // milliseconds
const FRAMES_AT_THE_END = 25; // for which the result stays, before the run starts again

const cell = document.querySelector(".arrival") as HTMLElement;
const film = cell.querySelector(".cell_output") as HTMLElement;
const screen = film.querySelector(".coolant-screen") as HTMLElement;

async function play() {
  const packed = await fetch("film.pack");
  const unpacked = packed.body?.pipeThrough(new DecompressionStream("gzip"));
  const frames: string[] = await new Response(unpacked).json();
  let paused = false;
  let tick = 0;
  const pause = button("Pause", () => {
    paused = !paused;
    pause.textContent = paused ? "Play" : "Pause";
  });
  pause.className = "pause";
  cell.querySelector(".live-main")?.after(pause);
  const showNextFrame = () => {
    if (paused || film.hidden || document.hidden) return;
    const frame = frames[tick++ % (frames.length + FRAMES_AT_THE_END)];
    if (frame) screen.innerHTML = frame;
  };
  showNextFrame();
  setInterval(showNextFrame, FRAME_TIME);
}

/** Python is a large download, so a phone waits to be asked. */
function mayStartPython(): boolean {
  const { connection } = navigator as { connection?: { saveData: boolean } };
  return !matchMedia("(pointer: coarse)").matches && !connection?.saveData;
}

async function arrive() {
  if (location.protocol === "file:") return; // nothing can be fetched: the last frame stays
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) await play().catch(() => {});
  if (mayStartPython() && !film.hidden) cell.querySelector<HTMLElement>(".live-main")?.click();
}

addPanel(cell, LAB, 1, () => []);
arrive();
