// What the build, the page and the worker say to each other. kernel/session.py is the other end.

declare global {
  /** Written in by parts.py. */
  const PARTS: { release: string; python: string; course: string; sizes: Record<string, number> };
}

/** A code cell of the chapter, from kernel/cells.py. */
export interface Cell {
  index: number;
  id: string;
  source: string;
  exercise: string | null;
  /** Whether the exercise is a broken program. The next cell then shows its symptom. */
  debugging: boolean;
  widget: "lab" | "explorer" | "seal" | null;
  /** Whether it only imports, or shows hints, a solution or questions. */
  helper: boolean;
  /** Whether it is an ordinary cell that the page can run. */
  runs: boolean;
  /** Whether it prints or shows anything. */
  shows: boolean;
  /** The exercises whose answers it needs. */
  uses: string[];
  /** The title of the fold that hides its code. */
  folded: string | null;
}

/** Each request, with its arguments and its result. */
export interface Requests {
  restore: [{ files: Record<string, string> }, null];
  comm_msg: [{ target: string; data: unknown }, null];
  widget: [
    { earlier: string[]; source: string; widget: Cell["widget"]; settings: string | null },
    { model: string; refusal: string },
  ];
  check: [
    { earlier: string[]; name: string; code: string },
    { printed: string; html: string; status: string },
  ];
  output: [
    { earlier: string[]; source: string },
    { html: string; defined: string[]; solutions: string[] },
  ];
}

export interface CommMessage {
  kind: "comm_open" | "comm_msg" | "comm_close";
  comm: string;
  data: unknown;
  metadata: unknown;
}

export type FromWorker =
  | CommMessage
  | { kind: "loading"; share: number }
  | { kind: "ready" }
  | { kind: "failed"; reason: string }
  | { kind: "reply"; id: number; result?: unknown; error?: string }
  | { kind: "file"; name: string; content: string }
  | { kind: "settings"; model: string; settings: string };
