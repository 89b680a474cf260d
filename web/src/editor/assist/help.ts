import { indentLess } from "@codemirror/commands";
import { type EditorState, type Extension, Prec, StateEffect, StateField } from "@codemirror/state";
import {
  type Command,
  closeHoverTooltips,
  EditorView,
  hoverTooltip,
  keymap,
  showTooltip,
  type Tooltip,
  type ViewUpdate,
} from "@codemirror/view";
import type { EditorContext } from "../context";
import { helpView } from "./help-view";
import { ask, type Help } from "./server";

/** Help that belongs to the caret. That of a call stays while the caret is in a call. */
interface Shown {
  question: "help/call" | "help/name";
  tooltip: Tooltip;
}

const show = StateEffect.define<Shown | null>();

const shown = StateField.define<Shown | null>({
  create: () => null,
  update(value, { effects, docChanged, selection, changes, newDoc, newSelection }) {
    for (const effect of effects) if (effect.is(show)) return effect.value;
    if (!value || !(docChanged || selection)) return value;
    const { head } = newSelection.main;
    if (value.question === "help/name" || /[);]/.test(newDoc.sliceString(head - 1, head))) return null;
    return { ...value, tooltip: { ...value.tooltip, pos: changes.mapPos(value.tooltip.pos) } };
  },
  provide: (field) => showTooltip.from(field, (value) => value?.tooltip ?? null),
});

/** Help on the name under the pointer or, by a key, at the caret, and the signature of the call around the caret. */
export function help(context: EditorContext): Extension {
  return [
    shown,
    hoverTooltip(
      async (view, at, side) => {
        const answer = await ask(context, "help/name", view.state, side < 0 ? at - 1 : at);
        return answer && { ...tooltipOf(answer), end: answer.to };
      },
      { hideOnChange: true },
    ),
    EditorView.updateListener.of((update) => followCall(context, update)),
    EditorView.focusChangeEffect.of((_state, focusing) => (focusing ? null : show.of(null))),
    Prec.high(
      keymap.of([
        { key: "Shift-Tab", run: (view) => signatureOrOutdent(context, view) },
        { key: "Mod-i", run: (view) => Boolean(explain(context, view, "help/name")) },
      ]),
    ),
  ];
}

export const closeHelp: Command = (view) => {
  const open = view.state.field(shown, false) || view.dom.querySelector(".cm-tooltip-hover .help");
  if (open) view.dispatch({ effects: [show.of(null), closeHoverTooltips] });
  return Boolean(open);
};

function tooltipOf(answer: Help): Tooltip {
  const dom = helpView(answer);
  dom.role = "tooltip";
  return { pos: answer.from, above: true, create: () => ({ dom }) };
}

/** Resolves to whether there is help, or to undefined if the caret has not waited for the answer. */
async function explain(context: EditorContext, view: EditorView, question: Shown["question"], quietly = false) {
  const asked = view.state;
  const answer = await ask(context, question, asked, asked.selection.main.head);
  const closed = asked.field(shown) && !view.state.field(shown);
  if (!isUnmoved(asked, view.state) || !view.hasFocus || closed) return undefined;
  // While one types, only the signature is worth the lines that it covers.
  const tooltip = answer && tooltipOf(quietly ? { ...answer, doc: "", example: "", facts: undefined } : answer);
  const spoken = tooltip && !quietly ? [EditorView.announce.of(tooltip.create(view).dom.textContent)] : [];
  view.dispatch({ effects: [show.of(tooltip && { question, tooltip }), ...spoken] });
  return answer !== null;
}

function isUnmoved(before: EditorState, now: EditorState): boolean {
  return before.doc === now.doc && before.selection.eq(now.selection);
}

function followCall(context: EditorContext, { view, state, startState, transactions }: ViewUpdate): void {
  if (isUnmoved(startState, state)) return;
  const { head } = state.selection.main;
  const typed = transactions.some((t) => t.isUserEvent("input.type") || t.isUserEvent("input.complete"));
  const opened = typed && /[(,] ?$/.test(state.sliceDoc(Math.max(0, head - 2), head));
  if (opened || state.field(shown)) void explain(context, view, "help/call", true);
}

function signatureOrOutdent(context: EditorContext, view: EditorView): boolean {
  const { empty, head } = view.state.selection.main;
  const inIndentation = !view.state.sliceDoc(view.state.doc.lineAt(head).from, head).trim();
  if (!empty || inIndentation) return false;
  void explain(context, view, "help/call").then((found) => found === false && indentLess(view));
  return true;
}
