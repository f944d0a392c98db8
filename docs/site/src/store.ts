// A learner's work, kept in the browser as plain text under `coolant/1/KIND/NAME`.
// No key holds the release or the page, so the work outlives both.

/** An exercise's text; its text that last passed; an edited cell; a file of the progress folder. */
type Kind = "answer" | "passed" | "cell" | "file";

export const NOT_KEPT = "This browser is not keeping your work. Download it before you leave.";
const NOTE = /^\.coolant-progress\/((?:look|kept)-.*)\.json$/;

const unsaved = new Map<string, string>(); // when the browser is full, or refuses
const prefix = (kind: Kind) => `coolant/1/${kind}/`;

export const isKeeping = () => unsaved.size === 0;

export function set(kind: Kind, name: string, text: string) {
  try {
    localStorage.setItem(prefix(kind) + name, text);
    unsaved.delete(prefix(kind) + name);
  } catch {
    unsaved.set(prefix(kind) + name, text);
  }
  dispatchEvent(new Event("coolant-stored"));
}

export function all(kind: Kind): Record<string, string> {
  const entries = [...saved(), ...unsaved].filter(([key]) => key.startsWith(prefix(kind)));
  return Object.fromEntries(entries.map(([key, text]) => [key.slice(prefix(kind).length), text]));
}

/** Every chapter's answers and edited cells, in the format that `coolant import` reads. */
export function answersFile(): Blob {
  const passed = all("passed");
  const written = Object.entries(all("answer")).filter(([, code]) => code);
  const answers: Record<string, { code: string; passed: boolean; draft?: string }> = {};
  for (const [name, code] of Object.entries(passed)) answers[name] = { code, passed: true };
  for (const [name, code] of written) {
    const answer = answers[name];
    if (!answer) answers[name] = { code, passed: false };
    else if (answer.code !== code) answer.draft = code;
  }
  const notes: Record<string, unknown> = {};
  for (const [path, text] of Object.entries(all("file"))) {
    const name = path.match(NOTE)?.[1];
    if (name) notes[name] = JSON.parse(text);
  }
  const cells = Object.fromEntries(Object.entries(all("cell")).filter(([, code]) => code));
  const file = { format: "coolant-answers", version: 2, answers, cells, notes };
  return new Blob([JSON.stringify(file, null, 1)], { type: "application/json" });
}

function saved(): [string, string][] {
  try {
    return Object.entries(localStorage);
  } catch {
    return [];
  }
}
