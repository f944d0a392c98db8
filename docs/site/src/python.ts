// The page's end of the worker: one Python for all its widgets and exercises.
import type { CommMessage, FromWorker, Requests } from "./messages";
import * as store from "./store";

const script = (document.currentScript as HTMLScriptElement).src;
export const part = (name: string) => new URL(`${name}?v=${PARTS.release}`, script).href;

export class Python {
  private static running: Python | undefined;
  readonly ready: Promise<void>;
  /** Gives the reason, when this Python is no more. */
  readonly ended: Promise<string>;
  readonly onLoading = new Set<(share: number) => void>();
  readonly labSettings = new Map<string, string>();
  onComm = (_: CommMessage) => {};
  readonly onSettings = new Map<string, (settings: string) => void>();
  private readonly worker = new Worker(part("worker.js"), { type: "module" });
  private readonly waiting = new Map<number, (reply: FromWorker & { kind: "reply" }) => void>();
  private requests = 0;
  private started = () => {};
  private end = (_reason: string) => {};

  /** The running Python, or else a new one. */
  static get(): Python {
    if (location.protocol === "file:") {
      throw new Error(
        "A browser starts Python only for a page from a web server. " +
          "In the site's folder, run: python -m http.server",
      );
    }
    Python.running ??= new Python();
    return Python.running;
  }

  private constructor() {
    this.ended = new Promise((resolve) => {
      this.end = resolve;
    });
    this.ready = this.unlessEnded(
      new Promise<void>((resolve) => {
        this.started = resolve;
      }),
    ).then(() => this.restore());
    this.worker.onmessage = ({ data }) => this.receive(JSON.parse(data));
    this.worker.onerror = (event) => this.fail(event.message || "worker.js did not load.");
    addEventListener("storage", this.restoreLater); // progress made outside this Python
  }

  ask<Kind extends keyof Requests>(kind: Kind, details: Requests[Kind][0]) {
    const id = ++this.requests;
    const reply = new Promise<Requests[Kind][1]>((resolve, reject) => {
      this.waiting.set(id, ({ result, error }) =>
        error ? reject(new Error(error)) : resolve(result as Requests[Kind][1]),
      );
    });
    this.worker.postMessage(JSON.stringify({ id, kind, ...details }));
    return this.unlessEnded(reply);
  }

  /** End this Python, whatever it is doing. The next click starts another. */
  stop(reason: string) {
    this.worker.terminate();
    this.worker.onmessage = null;
    removeEventListener("storage", this.restoreLater);
    if (Python.running === this) Python.running = undefined;
    this.end(reason);
  }

  unlessEnded<T>(work: Promise<T>): Promise<T> {
    return Promise.race([work, this.ended.then((reason) => Promise.reject(new Error(reason)))]);
  }

  private fail(reason: string) {
    this.stop(`Python could not run: ${reason} Check your connection, or reload the page.`);
  }

  private async restore() {
    await this.ask("restore", { files: store.all("file") });
  }

  private restoreLater = () => {
    this.ready.then(() => this.restore()).catch(() => {});
  };

  private receive(message: FromWorker) {
    switch (message.kind) {
      case "loading":
        for (const tell of this.onLoading) tell(message.share);
        return;
      case "ready":
        return this.started();
      case "failed":
        return this.fail(message.reason);
      case "reply":
        this.waiting.get(message.id)?.(message);
        return this.waiting.delete(message.id);
      case "file":
        return store.set("file", message.name, message.content);
      case "settings":
        this.labSettings.set(message.model, message.settings);
        return this.onSettings.get(message.model)?.(message.settings);
      default:
        return this.onComm(message);
    }
  }
}
