import type { Extension } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import type { Span } from "../../live/messages";
import type { Fix } from "../../results/host";
import type { EditorContext } from "../context";
import { errorMark, markError } from "../error-mark";

/** Underlines errors and notes as the user types, and binds the keys that fix and format. */
export function advice(_context: EditorContext): Extension {
  return errorMark;
}

/** Underlines the place where a run failed, or with null removes that underline. */
export function underline(view: EditorView, span: Span | null): void {
  view.dispatch({ effects: markError.of(span) });
}

/** Resolves to the fix for the statement at a span, if there is one. */
export async function fixFor(_view: EditorView, _span: Span): Promise<Fix | undefined> {
  return undefined;
}

/** Applies the fix nearest the caret. */
export async function fixAtCaret(_view: EditorView): Promise<void> {}

export async function format(_view: EditorView): Promise<void> {}
