import {
  acceptCompletion,
  completionStatus,
  currentCompletions,
  moveCompletionSelection,
  startCompletion,
} from "@codemirror/autocomplete";
import { type Extension, Prec } from "@codemirror/state";
import { type Command, type EditorView, keymap, ViewPlugin, type ViewUpdate } from "@codemirror/view";

/** What the user has asked of the list since it opened. */
class Intent {
  /** Enter takes an option only if the user has opened the list or moved in it. Otherwise it starts a line. */
  choosing = false;
  /** Tab came before the options did. */
  tabbed = false;

  update({ view, state, docChanged, selectionSet }: ViewUpdate): void {
    const status = completionStatus(state);
    if (status === null || (docChanged && status === "pending")) this.choosing = false;
    if (status === null || docChanged || selectionSet) this.tabbed = false;
    if (status !== "active" || !this.tabbed) return;
    this.tabbed = false;
    if (currentCompletions(state).length === 1 || !this.choosing) queueMicrotask(() => acceptCompletion(view));
  }
}

const intent = ViewPlugin.fromClass(Intent);

function intend(view: EditorView, wishes: Partial<Intent>): true {
  Object.assign(view.plugin(intent) ?? {}, wishes);
  return true;
}

const choosing =
  (command: Command): Command =>
  (view) =>
    command(view) && intend(view, { choosing: true });

/** It leaves Tab to indent after a space, and when text is selected. */
const tab: Command = (view) => {
  if (acceptCompletion(view)) return true;
  const { empty, head } = view.state.selection.main;
  if (!empty || !/\S/.test(view.state.sliceDoc(Math.max(0, head - 1), head))) return false;
  if (completionStatus(view.state) === "pending" && /\w/.test(view.state.sliceDoc(head - 1, head)))
    return intend(view, { tabbed: true });
  startCompletion(view);
  return intend(view, { tabbed: true, choosing: true });
};

export const completionKeys: Extension = [
  intent,
  Prec.high(
    keymap.of([
      { key: "Ctrl-Space", run: choosing(startCompletion) },
      { key: "ArrowDown", run: choosing(moveCompletionSelection(true)) },
      { key: "ArrowUp", run: choosing(moveCompletionSelection(false)) },
      { key: "PageDown", run: choosing(moveCompletionSelection(true, "page")) },
      { key: "PageUp", run: choosing(moveCompletionSelection(false, "page")) },
      { key: "Enter", run: (view) => Boolean(view.plugin(intent)?.choosing) && acceptCompletion(view) },
      { key: "Tab", run: tab },
    ]),
  ),
];
