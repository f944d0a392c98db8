// The row of buttons that a live cell has, with its progress and its messages.
import { Python } from "./python";

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
): HTMLElementTagNameMap[Tag] {
  return Object.assign(document.createElement(tag), properties);
}

export const button = (textContent: string, onclick: () => void, className = "") =>
  element("button", { type: "button", textContent, onclick, className });

export class Bar {
  readonly node = element("div", { className: "live-bar" });
  private readonly progress = element("progress", { hidden: true, ariaLabel: "Loading Python" });
  private readonly cancel = element("button", { textContent: "Cancel", hidden: true });
  private readonly status = element("span", { className: "live-status", role: "status" });

  constructor(...buttons: HTMLButtonElement[]) {
    this.node.append(...buttons, this.progress, this.cancel, this.status);
  }

  say(words: string) {
    this.status.textContent = words;
  }

  /** Do a job that needs Python, with progress and Cancel. If it fails, say why. */
  async run(doing: string, job: (python: Python) => Promise<string>) {
    if (!this.cancel.hidden) return;
    const loading = (share: number) => {
      if (share < 1) this.progress.value = share;
      else this.progress.removeAttribute("value");
    };
    this.progress.hidden = this.cancel.hidden = false;
    loading(1);
    this.say("Loading Python, up to 15 MB the first time…");
    try {
      const python = Python.get();
      python.onLoading.add(loading);
      this.cancel.onclick = () => python.stop("Cancelled.");
      await python.ready;
      this.say(doing);
      this.say(await python.unlessEnded(job(python)));
    } catch (error) {
      this.say((error as Error).message);
    }
    if (document.activeElement === this.cancel) this.node.querySelector("button")?.focus();
    this.progress.hidden = this.cancel.hidden = true;
  }
}
