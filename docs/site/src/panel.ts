// A widget's cell: its still picture gives way to the real widget, and returns if Python ends.
import { Bar, button, element } from "./bar";
import type { Cell } from "./messages";
import { type Python, part } from "./python";
import { titleOf } from "./seal";

let frontEnd: Promise<typeof import("./widgets")> | undefined;
let attempts = 0;

function loadFrontEnd() {
  frontEnd ??= Promise.all([
    import(`${part("widgets.js")}&attempt=${attempts}`), // a browser remembers a failed import
    new Promise((onload, onerror) => {
      const href = part("widgets.css");
      document.head.append(element("link", { rel: "stylesheet", href, onload, onerror }));
    }),
  ]).then(
    ([loaded]) => loaded,
    () => {
      frontEnd = undefined;
      attempts++;
      throw new Error("The controls did not load. Check your connection, or reload the page.");
    },
  );
  return frontEnd;
}

/** `lab` counts the labs of a page from 1, and is 0 for any other widget. */
export function addPanel(
  cell: HTMLElement,
  { source, widget }: Cell,
  lab: number,
  earlier: () => string[],
) {
  const still = cell.querySelector<HTMLElement>(".cell_output");
  const place = element("div", { className: "live-widget" });
  const query = new URLSearchParams(location.search);
  // `lab` ends a link, so one that lacks it was cut short. The first lab then says so.
  const linked = lab > 0 && (query.get("lab") ?? (query.has("hidden") && "1")) === String(lab);
  let settings = linked ? location.search.slice(1) : null;
  let pending = 0;

  const address = () => `${location.origin}${location.pathname}?${settings}`;
  const copyLink = async () => {
    try {
      await navigator.clipboard.writeText(address());
      bar.say("Copied. The link opens this lab with these settings.");
    } catch {
      bar.say(`Copy this link: ${address()}`);
    }
  };
  const showLive = (live: boolean) => {
    start.hidden = live;
    still?.toggleAttribute("hidden", live || widget === "seal");
    share.hidden = !(live && lab);
  };
  const followSettings = (python: Python, model: string) => {
    settings = `${python.labSettings.get(model)}&lab=${lab}`;
    python.onSettings.set(model, (changed) => {
      settings = `${changed}&lab=${lab}`;
      clearTimeout(pending); // browsers limit how often the address may change
      pending = setTimeout(() => history.replaceState(null, "", address()), 200);
    });
  };
  const comeAlive = () => {
    loadFrontEnd().catch(() => {}); // it loads beside Python, and is reported below
    return bar.run("Starting…", async (python) => {
      const manager = (await loadFrontEnd()).managerOf(python);
      const reply = await python.ask("widget", { earlier: earlier(), source, widget, settings });
      const hadFocus = document.activeElement === start;
      await manager.show(reply.model, place);
      showLive(true);
      if (hadFocus)
        place.querySelector<HTMLElement>("[role=slider]")?.focus({ preventScroll: true });
      if (lab) followSettings(python, reply.model);
      python.ended.then(() => {
        place.replaceChildren();
        showLive(false);
      });
      return reply.refusal;
    });
  };
  const seal = cell.querySelector(".coolant-sealed");
  const start = button(seal ? titleOf(seal) : "▶ Make it live", comeAlive, "live-main");
  const share = button("Copy a link to this run", copyLink);
  const bar = new Bar(start, share);

  showLive(false);
  still?.before(bar.node, place);
  if (linked) {
    cell.scrollIntoView({ behavior: "instant" }); // a smooth scroll is dropped while the page loads
    comeAlive();
  }
}
