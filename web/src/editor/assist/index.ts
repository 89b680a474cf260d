import { closeCompletion } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { type EditorView, tooltips } from "@codemirror/view";
import type { EditorContext } from "../context";
import { closeOnEscape } from "../escape";
import { completion } from "./completion";
import { completionKeys } from "./completion-keys";
import { closeHelp, help } from "./help";

/** Completion, hover help and signatures, all from the server. */
export function assist(context: EditorContext): Extension {
  return [completion(context), completionKeys, help(context), closeOnEscape(closePopups), keepOffEdges];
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
