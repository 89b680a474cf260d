import { type EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import { type Finding, findings } from "./findings";

const leave = StateEffect.define();

/** True from a key that changes the text, until the caret is moved or the editor is left. */
const typing = StateField.define<boolean>({
  create: () => false,
  update(was, transaction) {
    if (["input.type", "input.complete", "delete"].some((event) => transaction.isUserEvent(event))) return true;
    const newLine = transaction.isUserEvent("input") && !transaction.isUserEvent("input.paste");
    if (transaction.docChanged) return was && newLine;
    return was && !transaction.selection && !transaction.effects.some((effect) => effect.is(leave));
  },
});

/** The findings to underline. Nothing is said of what is still being typed. */
export function shownFindings(state: EditorState): Finding[] {
  const { all } = state.field(findings);
  if (!state.field(typing)) return all;
  const caret = state.selection.main.head;
  const gapStart = state.sliceDoc(0, caret).trimEnd().length;
  const gapEnd = state.doc.length - state.sliceDoc(caret).trimStart().length;
  if (state.sliceDoc(gapStart - 1, gapStart) === ";") return all;
  return all.filter(({ from, to, unfinished, statement }) => {
    const besideCaret = from <= gapEnd && to >= gapStart;
    return !besideCaret && !(unfinished && caret >= statement.to);
  });
}

const marks = {
  error: Decoration.mark({ class: "finding-error" }),
  note: Decoration.mark({ class: "finding-note" }),
};

export const underlines: Extension = [
  typing,
  EditorView.focusChangeEffect.of((_, focusing) => (focusing ? null : leave.of(null))),
  // Outside the highlighting, so that one wave runs under several tokens.
  EditorView.outerDecorations.compute([findings, typing], (state) =>
    Decoration.set(
      shownFindings(state).map(({ level, from, to }) => marks[level].range(from, to)),
      true,
    ),
  ),
];
