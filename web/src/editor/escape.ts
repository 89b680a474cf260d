import { type Extension, Prec } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

/** A keymap can stop every Escape or none, and one that closes nothing is the notebook's. close reports whether it did. */
export function closeOnEscape(close: (view: EditorView) => boolean): Extension {
  const keydown = (event: KeyboardEvent, view: EditorView) => {
    if (event.key !== "Escape" || !close(view)) return false;
    event.stopPropagation();
    return true;
  };
  return Prec.highest(EditorView.domEventHandlers({ keydown }));
}
