// The front end of ipywidgets, joined to the worker. It is loaded at the first click.
import * as base from "@jupyter-widgets/base";
import { ManagerBase } from "@jupyter-widgets/base-manager";
import * as controls from "@jupyter-widgets/controls";
import { Widget } from "@lumino/widgets";
import type { CommMessage } from "./messages";
import type { Python } from "./python";
import "../../../coolant/widgets/name_sliders.js";
import "./widgets.css";

const MODULES: Record<string, Record<string, unknown>> = {
  "@jupyter-widgets/base": base,
  "@jupyter-widgets/controls": controls,
};

// ipywidgets takes any MathJax for version 2, and calls it. No widget of the course has a formula.
Object.assign(Reflect.get(window, "MathJax") ?? {}, { Hub: { Queue() {} } });

class Comm implements base.IClassicComm {
  readonly target_name = "jupyter.widget";
  readonly handlers: Record<string, (message: unknown) => void> = {};

  constructor(
    readonly comm_id: string,
    private readonly python: Python,
  ) {}

  send(data: unknown, callbacks?: base.ICallbacks) {
    // A control holds back its next change until it hears that this one has been dealt with.
    const idle = () =>
      callbacks?.iopub?.status?.({ content: { execution_state: "idle" } } as never);
    this.python.ask("comm_msg", { target: this.comm_id, data }).then(idle, idle);
    return base.uuid();
  }

  on_msg(handler: (message: unknown) => void) {
    this.handlers.comm_msg = handler;
  }

  on_close(handler: (message: unknown) => void) {
    this.handlers.comm_close = handler;
  }

  // Only Python opens and closes widgets.
  open = () => "";
  close = () => "";
}

class Manager extends ManagerBase {
  private readonly comms = new Map<string, Comm>();
  private inbox: Promise<unknown> = Promise.resolve();

  constructor(private readonly python: Python) {
    super();
    // In turn, so that no change overtakes the making of its widget.
    python.onComm = (message) => {
      this.inbox = this.inbox.then(() => this.receive(message)).catch(console.error);
    };
  }

  async show(id: string, place: HTMLElement) {
    await this.inbox;
    const view = await this.create_view((await this.get_model(id)) as base.DOMWidgetModel);
    Widget.attach(view.luminoWidget, place);
  }

  private async receive({ kind, comm: id, data, metadata }: CommMessage) {
    const message = { content: { comm_id: id, data }, metadata, buffers: [], parent_header: {} };
    if (kind === "comm_open") {
      const comm = new Comm(id, this.python);
      this.comms.set(id, comm);
      await this.handle_comm_open(comm, message as never);
    } else {
      this.comms.get(id)?.handlers[kind]?.(message);
    }
  }

  protected async loadClass(name: string, module: string) {
    const found = MODULES[module]?.[name];
    if (!found) throw new Error(`The page has no ${name} from ${module}.`);
    return found as typeof base.WidgetModel;
  }

  protected _create_comm = () => Promise.reject(new Error("Only Python opens widgets."));
  protected _get_comm_info = async () => ({});
}

const managers = new WeakMap<Python, Manager>();

export function managerOf(python: Python): Manager {
  const manager = managers.get(python) ?? new Manager(python);
  managers.set(python, manager);
  return manager;
}
