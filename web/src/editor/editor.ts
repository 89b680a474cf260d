import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { find } from "../dom";
import type { Span } from "../live/messages";
import { errorMark, markError } from "./error-mark";
import { ksql } from "./ksql-language";

/** These belong to the notebook, which hears them as they bubble. */
const notebookKeys = ["Shift-Enter", "Mod-Enter", "Alt-Enter", "Escape"].map((key) => ({ key, run: () => true }));

const modes = {
  sql: [
    ksql,
    lineNumbers(),
    bracketMatching(),
    errorMark,
    placeholder("Write KSQL, then press Shift Enter to run it"),
    EditorView.contentAttributes.of({ "aria-label": "KSQL" }),
  ],
  markdown: [
    placeholder("Write Markdown, then press Shift Enter to show it"),
    EditorView.contentAttributes.of({ "aria-label": "Markdown", spellcheck: "true" }),
  ],
} satisfies Record<string, Extension>;

/** A cell's text editor. */
export class Editor {
  readonly #view: EditorView;

  constructor(parent: Element, mode: keyof typeof modes, text: string, onChange: (text: string) => void) {
    this.#view = new EditorView({
      parent,
      doc: text,
      extensions: [
        modes[mode],
        history(),
        highlightSpecialChars(),
        keymap.of([...notebookKeys, ...defaultKeymap, ...historyKeymap, indentWithTab]),
        EditorView.lineWrapping,
        EditorView.cspNonce.of(find<HTMLMetaElement>(document, "meta[name=style-nonce]").content),
        EditorView.updateListener.of((update) => update.docChanged && onChange(update.state.doc.toString())),
      ],
    });
  }

  /** Focuses the editor, with the caret at an offset if one is given. */
  focus(at?: number): void {
    const anchor = Math.min(at ?? this.#view.state.selection.main.head, this.#view.state.doc.length);
    this.#view.focus();
    this.#view.dispatch({ selection: { anchor }, scrollIntoView: true });
  }

  underline(span: Span | null): void {
    this.#view.dispatch({ effects: markError.of(span) });
  }

  destroy(): void {
    this.#view.destroy();
  }
}
