// A learner's work, kept in the browser as plain text under `coolant/1/KIND/NAME`.
// No key holds the release or the page, so the work outlives both.

/** An editor's text; the text that last passed; a file of the course's progress folder. */
type Kind = "answer" | "passed" | "file";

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
}

export function all(kind: Kind): Record<string, string> {
  const entries = [...saved(), ...unsaved].filter(([key]) => key.startsWith(prefix(kind)));
  return Object.fromEntries(entries.map(([key, text]) => [key.slice(prefix(kind).length), text]));
}

/** Every chapter's answers, in the format that `coolant import` reads. */
export function answersFile(): Blob {
  const passed = all("passed");
  const written = Object.entries(all("answer")).filter(([, code]) => code);
  const answers = Object.fromEntries(
    Object.entries({ ...passed, ...Object.fromEntries(written) }).map(([name, code]) => [
      name,
      { code, passed: name in passed },
    ]),
  );
  const file = { format: "coolant-answers", version: 1, answers };
  return new Blob([JSON.stringify(file, null, 1)], { type: "application/json" });
}

function saved(): [string, string][] {
  try {
    return Object.entries(localStorage);
  } catch {
    return [];
  }
}
