import { closeCompletion } from "@codemirror/autocomplete";
import { type Extension, Prec } from "@codemirror/state";
import { EditorView, tooltips } from "@codemirror/view";
import type { EditorContext } from "../context";
import { completion } from "./completion";
import { completionKeys } from "./completion-keys";
import { closeHelp, help } from "./help";

/** Completion, hover help and signatures, all from the server. */
export function assist(context: EditorContext): Extension {
  return [completion(context), completionKeys, help(context), Prec.highest(closeOnEscape), keepOffEdges];
}

const margin = 8;

const keepOffEdges = tooltips({
  tooltipSpace: () => ({ top: margin, left: margin, bottom: innerHeight - margin, right: innerWidth - margin }),
});

/** Reports whether there was any to see. */
export function closePopups(view: EditorView): boolean {
  const listShown = view.dom.querySelector(".cm-tooltip-autocomplete") !== null;
  closeCompletion(view);
  return closeHelp(view) || listShown;
}

/** A keymap can stop every Escape or none, and one that closes nothing is the notebook's. */
const closeOnEscape = EditorView.domEventHandlers({
  keydown(event, view) {
    if (event.key !== "Escape" || !closePopups(view)) return false;
    event.stopPropagation();
    return true;
  },
});
