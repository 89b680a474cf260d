import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { Span } from "../live/messages";

/** Underlines a span, or with null removes the underline. */
export const markError = StateEffect.define<Span | null>();

const wavy = Decoration.mark({ class: "wrong" });

/** The underline follows edits elsewhere in the cell, and goes when its own text is edited. */
export const errorMark = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, transaction) {
    for (const effect of transaction.effects) {
      if (effect.is(markError))
        return effect.value ? underline(effect.value, transaction.newDoc.toString()) : Decoration.none;
    }
    return marks.update({ filter: (from, to) => !transaction.changes.touchesRange(from, to) }).map(transaction.changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

function underline({ from, to }: Span, text: string): DecorationSet {
  if (from < to) return Decoration.set(wavy.range(from, to));
  // Something is missing here, so mark the character before the gap.
  const end = text.slice(0, to).trimEnd().length;
  return end > 0 ? Decoration.set(wavy.range(end - 1, end)) : Decoration.none;
}
