// Stored test scores open without Python. The look goes into the same files as the lab's looks.
import { element } from "./bar";
import * as store from "./store";

export function countLooks(seal: HTMLElement) {
  const { rows } = seal.dataset;
  const name = `.coolant-progress/look-${rows}-`;
  const notice = element("p", { className: "live-status", role: "status" });
  const look = () => {
    const id = [...crypto.getRandomValues(new Uint8Array(16))].map((byte) =>
      byte.toString(16).padStart(2, "0"),
    );
    const note = JSON.stringify({ format: "coolant-look", version: 1, rows });
    store.set("file", `${name}${id.join("")}.json`, note);
    dispatchEvent(new StorageEvent("storage")); // the browser tells only the other tabs' Python
    const looks = Object.keys(store.all("file")).filter((file) => file.startsWith(name)).length;
    const warning = " If an earlier look guided a choice, these scores may flatter.";
    notice.textContent = `Look ${looks} at these rows.${looks > 1 ? warning : ""}`;
  };
  seal.querySelector("details")?.addEventListener("toggle", look, { once: true });
  seal.append(notice);
}
