import type { Extension } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";
import type { Span } from "../../live/messages";
import type { Fix } from "../../results/host";
import { toast } from "../../toast";
import type { EditorContext } from "../context";
import { errorMark, markError } from "../error-mark";
import { checker } from "./checker";
import { type Finding, findings, findingToFix, safeFix, touches } from "./findings";
import { explain, popups } from "./popups";
import { applyFix, fixAll, format, sayingFailure } from "./rewrite";
import { underlines } from "./underlines";

export { fixAll, format };

const keys: Record<string, (view: EditorView) => Promise<void>> = {
  "Mod-.": fixAtCaret,
  "Mod-Shift-.": fixAll,
  F8: (view) => explainNext(view, 1),
  "Shift-F8": (view) => explainNext(view, -1),
  "Shift-Alt-f": format,
  "Alt-Ï": format, // What those keys type on macOS.
};

/** Underlines errors and notes as the user types, and binds the keys that fix and format. */
export function advice(context: EditorContext): Extension {
  const bindings = Object.entries(keys).map(([key, command]) => ({
    key,
    run: (view: EditorView) => {
      void command(view);
      return true;
    },
  }));
  return [errorMark, findings, checker.of(context), underlines, popups, keymap.of(bindings)];
}

/** Underlines the place where a run failed, or with null removes that underline. */
export function underline(view: EditorView, span: Span | null): void {
  view.dispatch({ effects: markError.of(span) });
}

/** Resolves to the fix for the statement at a span, if there is one. It does nothing once the text has changed. */
export async function fixFor(view: EditorView, span: Span): Promise<Fix | undefined> {
  if (!(await check(view).catch(() => false))) return undefined;
  const { doc } = view.state;
  const fixable = view.state.field(findings).all.filter(({ level, fixes }) => level === "error" && fixes.length > 0);
  const finding =
    fixable.find((error) => touches(error, span)) ??
    fixable.find(({ statement }) => statement.from <= span.from && span.to <= statement.to);
  if (!finding) return undefined;
  return {
    title: safeFix(finding)?.title ?? "Choose a fix",
    apply: () => view.state.doc.eq(doc) && mend(view, finding),
  };
}

/** Applies the fix nearest the caret. */
export function fixAtCaret(view: EditorView): Promise<void> {
  return withFindings(view, () => {
    const finding = findingToFix(view.state);
    if (finding) mend(view, finding);
    else toast("There is nothing to fix in this cell.");
  });
}

/** Only a safe fix is applied unseen. */
function mend(view: EditorView, finding: Finding): void {
  const fix = safeFix(finding);
  if (fix) applyFix(view, fix);
  else explain(view, finding, "choose");
}

function explainNext(view: EditorView, step: 1 | -1): Promise<void> {
  return withFindings(view, () => {
    const { all } = view.state.field(findings);
    const caret = view.state.selection.main.head;
    const inOrder = step > 0 ? all : all.toReversed();
    const finding = inOrder.find(({ from }) => (from - caret) * step > 0) ?? inOrder[0];
    if (finding) explain(view, finding, "read");
    else toast("This cell has no errors or notes.");
  });
}

function withFindings(view: EditorView, use: () => void): Promise<void> {
  return sayingFailure(async () => {
    if (await check(view)) use();
  });
}

async function check(view: EditorView): Promise<boolean> {
  return (await view.plugin(checker)?.check()) ?? false;
}
