// The commands that change a cell's text. Each is one step to undo.
import { isolateHistory } from "@codemirror/commands";
import type { TransactionSpec } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { call, messageOf } from "../../api";
import { counted } from "../../format";
import { toast } from "../../toast";
import { checker } from "./checker";
import type { OfferedFix } from "./findings";

export function applyFix(view: EditorView, { title, edits }: OfferedFix): void {
  change(view, { changes: edits, effects: EditorView.announce.of(`Fixed: ${title}`) });
}

/** Applies the cell's safe fixes until none is left. */
export function fixAll(view: EditorView): Promise<void> {
  return sayingFailure(async () => {
    const reply = await view.plugin(checker)?.ask<{ text: string; fixes: number }>("fixed");
    if (!reply) return;
    rewrite(view, reply.text);
    toast(reply.fixes > 0 ? `Made ${counted(reply.fixes, "safe change")}.` : "Nothing here has a safe fix.");
  });
}

export function format(view: EditorView): Promise<void> {
  return sayingFailure(async () => {
    const { doc } = view.state;
    const { text, skipped } = await call<{ text: string; skipped: number }>("POST", "/formatted", {
      text: doc.toString(),
    });
    if (view.state.doc !== doc) return;
    rewrite(view, text);
    if (skipped > 0) toast(`Format passed over ${counted(skipped, "statement")} with a syntax error.`);
  });
}

/** What the user has asked for does not fail in silence. */
export async function sayingFailure(command: () => Promise<void>): Promise<void> {
  await command().catch((error) => toast(messageOf(error)));
}

function rewrite(view: EditorView, text: string): void {
  const old = view.state.doc.toString();
  if (text === old) return;
  const anchor = samePlace(old.slice(0, view.state.selection.main.head), text);
  change(view, { changes: { from: 0, to: old.length, insert: text }, selection: { anchor } });
}

/** The offset in a text that has as many characters before it as the caret had, not counting white space. */
function samePlace(beforeCaret: string, text: string): number {
  let left = beforeCaret.replace(/\s/g, "").length;
  let at = 0;
  for (; at < text.length && left > 0; at++) if (/\S/.test(text.charAt(at))) left--;
  return at;
}

function change(view: EditorView, spec: TransactionSpec): void {
  view.dispatch(spec, { annotations: isolateHistory.of("full") });
}
