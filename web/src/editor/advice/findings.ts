import { type ChangeDesc, type EditorState, StateEffect, StateField } from "@codemirror/state";
import type { Span } from "../../live/messages";

/** An error or a note, as the server gives it. */
export interface Finding extends Span {
  statement: Span;
  level: "error" | "note";
  title: string;
  hint?: string;
  /** More text at the end of its statement could make it untrue. */
  unfinished?: boolean;
  fixes: OfferedFix[];
}

export interface OfferedFix {
  title: string;
  /** A fix that assumes anything is the user's choice. */
  assumes?: string;
  edits: (Span & { insert: string })[];
}

export const setFindings = StateEffect.define<Finding[]>();

/**
 * Until the server has seen an edit, the findings that it did not touch keep their underlines.
 * They are then stale: their fixes are for other text, and must not be offered.
 */
export const findings = StateField.define<{ all: Finding[]; stale: boolean }>({
  create: () => ({ all: [], stale: true }),
  update(known, { effects, docChanged, changes }) {
    for (const effect of effects) if (effect.is(setFindings)) return { all: effect.value, stale: false };
    if (!docChanged) return known;
    const untouched = known.all.filter(({ from, to, unfinished }) => !unfinished && !changes.touchesRange(from, to));
    return { all: untouched.map((finding) => ({ ...finding, ...moved(finding, changes) })), stale: true };
  },
});

function moved({ from, to }: Span, changes: ChangeDesc): Span {
  return { from: changes.mapPos(from, 1), to: changes.mapPos(to, -1) };
}

export function safeFix({ fixes: [first] }: Finding): OfferedFix | undefined {
  return first?.assumes ? undefined : first;
}

export function touches(a: Span, b: Span): boolean {
  return a.from <= b.to && b.from <= a.to;
}

/** The finding that Ctrl . is for: one at the caret, or else the cell's first error. What has a fix comes first. */
export function findingToFix(state: EditorState): Finding | undefined {
  const { all } = state.field(findings);
  const errors = all.filter(({ level }) => level === "error");
  const atCaret = (finding: Finding) => touches(finding, state.selection.main);
  const fixable = ({ fixes }: Finding) => fixes.length > 0;
  const here = [...errors, ...all].filter(atCaret);
  return here.find(fixable) ?? errors.find(atCaret) ?? errors.find(fixable) ?? errors[0] ?? here[0];
}
