import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { find } from "../dom";
import type { Span } from "../live/messages";
import type { Fix } from "../results/host";
import { advice, fixAll, fixAtCaret, fixFor, format, underline } from "./advice";
import { assist, closePopups } from "./assist";
import type { EditorContext } from "./context";
import { ksql } from "./ksql-language";

/** These belong to the notebook, which hears them as they bubble. */
const notebookKeys = ["Shift-Enter", "Mod-Enter", "Alt-Enter", "Mod-Shift-Enter", "Escape"].map((key) => ({
  key,
  run: (view: EditorView) => {
    closePopups(view);
    return true;
  },
}));

/** Left to type over coloured text, Chromium would carry its colour over in an inline style, which the page's policy refuses. */
const typeOver = EditorView.domEventHandlers({
  beforeinput(event, view) {
    const selected = getSelection(); // The editor may not have heard of its newest change.
    if (event.inputType !== "insertText" || !event.data || selected?.type !== "Range") return false;
    const range = selected.getRangeAt(0);
    const from = view.posAtDOM(range.startContainer, range.startOffset);
    const to = view.posAtDOM(range.endContainer, range.endOffset);
    const insert = view.state.toText(event.data);
    const selection = { anchor: from + insert.length };
    view.dispatch({ changes: { from, to, insert }, selection, userEvent: "input.type", scrollIntoView: true });
    return true;
  },
});

export function sqlMode(context: EditorContext): Extension {
  return [
    ksql,
    lineNumbers(),
    bracketMatching(),
    assist(context),
    advice(context),
    placeholder("Write KSQL, then press Shift Enter to run it"),
    EditorView.contentAttributes.of({ "aria-label": "KSQL" }),
  ];
}

export const markdownMode: Extension = [
  placeholder("Write Markdown, then press Shift Enter to show it"),
  EditorView.contentAttributes.of({ "aria-label": "Markdown", spellcheck: "true" }),
];

/** A cell's text editor. */
export class Editor {
  readonly #view: EditorView;

  constructor(parent: Element, mode: Extension, text: string, onChange: (text: string) => void) {
    this.#view = new EditorView({
      parent,
      doc: text,
      extensions: [
        mode,
        typeOver,
        history(),
        highlightSpecialChars(),
        keymap.of([...notebookKeys, ...defaultKeymap, ...historyKeymap, indentWithTab]),
        EditorView.lineWrapping,
        EditorView.cspNonce.of(find<HTMLMetaElement>(document, "meta[name=style-nonce]").content),
        EditorView.updateListener.of((update) => update.docChanged && onChange(update.state.doc.toString())),
      ],
    });
  }

  /** With nothing selected, it is the caret's place twice. */
  get selection(): Span {
    const { from, to } = this.#view.state.selection.main;
    return { from, to };
  }

  /** Changes only the part that differs, so that the caret stays with its text. */
  setText(text: string): void {
    const old = this.#view.state.doc.toString();
    const shorter = Math.min(old.length, text.length);
    let from = 0;
    let tail = 0;
    while (from < shorter && old[from] === text[from]) from++;
    while (from + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    this.#view.dispatch({ changes: { from, to: old.length - tail, insert: text.slice(from, text.length - tail) } });
  }

  /** Focuses the editor, with the caret at an offset if one is given. */
  focus(at?: number): void {
    const anchor = Math.min(at ?? this.#view.state.selection.main.head, this.#view.state.doc.length);
    this.#view.focus();
    this.#view.dispatch({ selection: { anchor }, scrollIntoView: true });
  }

  underline(span: Span | null): void {
    underline(this.#view, span);
  }

  fixFor(span: Span): Promise<Fix | undefined> {
    return fixFor(this.#view, span);
  }

  fix(): Promise<void> {
    return fixAtCaret(this.#view);
  }

  fixAll(): Promise<void> {
    return fixAll(this.#view);
  }

  format(): Promise<void> {
    return format(this.#view);
  }

  destroy(): void {
    this.#view.destroy();
  }
}
