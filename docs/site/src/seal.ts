// A seal whose scores the build worked out. It opens without Python, and its look is counted in
// the same files as those of a live seal.
import { button, element } from "./bar";
import { part } from "./python";
import { letWideThingsScroll, unnameEmptyCorners } from "./reading";
import * as store from "./store";

const STORED =
  "Stored results. They were worked out with the course's solutions when this site was built.";
const WARNING = " If an earlier look guided a choice, these scores may be optimistic.";

/** What the button of a seal says. */
export const titleOf = (seal: Element) => seal.querySelector("b")?.textContent ?? "";

export function addStoredSeal(cell: HTMLElement, seal: HTMLElement, file: string) {
  const status = element("span", { className: "live-status", role: "status" });
  const inside = element("div", { className: "output text_html live-stored" });
  const open = async () => {
    opener.disabled = true;
    const response = await fetch(part(`sealed/${file}`)).catch(() => null);
    if (!response?.ok) {
      opener.disabled = false;
      status.textContent = "The scores did not load. They need a connection, and a web server.";
      return;
    }
    inside.innerHTML = `<p><i>${STORED}</i></p>${await response.text()}`;
    const looks = countLook(seal.dataset.rows ?? "");
    status.textContent = `Look ${looks} at these rows.${looks > 1 ? WARNING : ""}`;
    letWideThingsScroll();
    unnameEmptyCorners();
  };
  const opener = button(titleOf(seal), open, "live-main");
  const bar = element("div", { className: "live-bar" });
  bar.append(opener, status);
  cell.querySelector(".cell_output")?.replaceChildren(bar, inside);
}

/** Note one more look at the test rows with this key, and give its number. */
function countLook(rows: string): number {
  const name = `.coolant-progress/look-${rows}-`;
  const id = [...crypto.getRandomValues(new Uint8Array(16))].map((byte) =>
    byte.toString(16).padStart(2, "0"),
  );
  const note = JSON.stringify({ format: "coolant-look", version: 1, rows });
  store.set("file", `${name}${id.join("")}.json`, note);
  dispatchEvent(new StorageEvent("storage")); // the browser tells only the other tabs' Python
  return Object.keys(store.all("file")).filter((file) => file.startsWith(name)).length;
}
