import type { NotebookDocument } from "./document";
import { type Draft, forget, kept, send } from "./drafts";

export interface Recovery {
  /** The file has changed since the page was rendered. */
  outdated: boolean;
  /** Files that now hold drafts which conflicted with the notebook. */
  copies: string[];
  /** A draft that the server did not take, for this page to show and go on with. */
  unsaved?: Draft;
}

/** Saves what earlier pages left unsaved in this notebook. Sending a draft that did arrive changes nothing. */
export async function recover(notebook: NotebookDocument): Promise<Recovery> {
  const recovery: Recovery = { outdated: false, copies: [] };
  if (notebook.readOnly) return recovery;
  for (const draft of kept()) {
    if (draft.workspace !== notebook.workspace || draft.path !== notebook.path) continue;
    try {
      const saved = await send(draft);
      forget(draft);
      if (saved.path !== notebook.path) recovery.copies.push(saved.path);
      else if (saved.version !== notebook.version) recovery.outdated = true;
    } catch {
      recovery.unsaved = draft;
    }
  }
  return recovery;
}
