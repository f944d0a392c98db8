// A code editor whose text the browser keeps.
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { bracketMatching, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { button, element } from "./bar";
import * as store from "./store";

const KEYS = "Shift+Enter runs. Tab indents; to leave, press Escape and then Tab.";

export class Editor {
  readonly node = element("div", { className: "live-editor" });
  /** Puts the first text back, and then offers to undo that. */
  readonly startAgain = button("Start again", () => this.replace(this.first));
  readonly undo = button("Undo", () => this.takeBack());
  onChange = () => {};
  private readonly view: EditorView;
  private replaced = "";

  constructor(
    private readonly kind: "answer" | "cell",
    private readonly name: string,
    private readonly first: string,
    run: () => void,
  ) {
    const runKey = (key: string) => ({
      key,
      run: () => {
        run();
        return true;
      },
    });
    const label = kind === "answer" ? `Your code for ${name}` : "This cell's code";
    this.view = new EditorView({
      parent: this.node,
      doc: this.kept(),
      extensions: [
        keymap.of([runKey("Shift-Enter"), runKey("Mod-Enter")]),
        keymap.of([indentWithTab, ...defaultKeymap, ...historyKeymap]),
        history(),
        lineNumbers(),
        bracketMatching(),
        python(),
        indentUnit.of("    "),
        syntaxHighlighting(classHighlighter),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": `${label}. ${KEYS}` }),
        EditorView.updateListener.of(({ docChanged }) => docChanged && this.keep()),
      ],
    });
    this.node.append(element("p", { className: "live-keys", textContent: KEYS }));
    // Sphinx would take "/" for its search box.
    this.node.addEventListener("keydown", (event) => event.stopPropagation());
    this.undo.hidden = true;
    // Another tab has changed it.
    addEventListener("storage", ({ key }) => key?.endsWith(`/${name}`) && this.show(this.kept()));
  }

  get text() {
    return this.view.state.doc.toString();
  }

  /** Put `text` in. A button undoes it, since a phone has no key for that. */
  replace(text: string) {
    if (text === this.text) return;
    this.replaced = this.text;
    this.show(text);
    this.undo.hidden = false;
  }

  private takeBack() {
    this.show(this.replaced);
    this.startAgain.focus();
  }

  private kept() {
    return store.all(this.kind)[this.name] || this.first;
  }

  private show(insert: string) {
    if (insert === this.text) return this.onChange();
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert } });
  }

  private keep() {
    this.undo.hidden = true;
    store.set(this.kind, this.name, this.text === this.first ? "" : this.text);
    this.onChange();
  }
}
