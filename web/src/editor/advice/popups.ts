// The two ways in which a finding's card comes up: under the mouse, and by a key.
import { type Extension, Prec, StateEffect, StateField } from "@codemirror/state";
import { closeHoverTooltips, EditorView, hoverTooltip, showTooltip, type Tooltip, ViewPlugin } from "@codemirror/view";
import { closeOnEscape } from "../escape";
import { card } from "./card";
import { type Finding, findings, touches } from "./findings";
import { shownFindings } from "./underlines";

const setOpen = StateEffect.define<Tooltip | null>();

const opened = StateField.define<Tooltip | null>({
  create: () => null,
  update(tooltip, { effects, docChanged, selection }) {
    for (const effect of effects) if (effect.is(setOpen)) return effect.value;
    return docChanged || selection ? null : tooltip;
  },
  provide: (field) => showTooltip.from(field),
});

/** Puts the caret at a finding and explains it. To choose, the focus goes to its first button, if it has any. */
export function explain(view: EditorView, finding: Finding, purpose: "read" | "choose"): void {
  const dom = card(view, [finding]);
  dom.addEventListener("keydown", (event) => onCardKey(view, dom, event));
  view.focus();
  view.dispatch({
    selection: { anchor: finding.from },
    scrollIntoView: true,
    effects: [
      closeHoverTooltips,
      setOpen.of({ pos: finding.from, create: () => ({ dom, resize: false }) }),
      EditorView.announce.of(`${finding.title}. ${finding.hint ?? ""}`),
    ],
  });
  if (purpose === "choose") dom.querySelector("button")?.focus({ preventScroll: true });
}

function close(view: EditorView): boolean {
  if (!view.state.field(opened)) return false;
  view.dispatch({ effects: setOpen.of(null) });
  return true;
}

function onCardKey(view: EditorView, dom: HTMLElement, event: KeyboardEvent): void {
  const buttons = [...dom.querySelectorAll("button")];
  const step = { ArrowDown: 1, ArrowUp: -1, Tab: event.shiftKey ? -1 : 1 }[event.key];
  if (step) {
    const at = buttons.indexOf(event.target as HTMLButtonElement);
    buttons.at((at + step) % buttons.length)?.focus();
  } else if (event.key === "Escape") {
    view.focus();
    close(view);
  } else return;
  event.preventDefault();
  event.stopPropagation();
}

function underMouse(view: EditorView, pos: number): Tooltip | null {
  if (view.state.field(findings).stale || view.state.field(opened)) return null;
  const here = shownFindings(view.state).filter((finding) => touches(finding, { from: pos, to: pos }));
  const [first] = here;
  return first ? { pos: first.from, end: first.to, create: () => ({ dom: card(view, here) }) } : null;
}

/** The card is inside the editor's element but outside its text, so the editor's own blur would not do. */
const closeOnLeaving = ViewPlugin.define((view) => {
  view.dom.addEventListener("focusout", ({ relatedTarget }) => {
    // Removing a focused button blurs it in the middle of an update, when nothing can be dispatched.
    if (!view.dom.contains(relatedTarget as Node | null)) queueMicrotask(() => close(view));
  });
  return {};
});

export const popups: Extension = [
  opened,
  closeOnLeaving,
  Prec.high(hoverTooltip(underMouse, { hideOnChange: true })),
  closeOnEscape(close),
];
