import { notebookPath, url } from "../api";
import { h } from "../dom";
import { type Notices, notice } from "../notice";
import { type Draft, forget, kept, type Saved, send } from "./drafts";

export interface Recovery {
  saved: Saved[];
  /** The drafts that the server did not take. The browser goes on keeping them. */
  unsaved: Draft[];
}

/** Saves what earlier pages left unsaved in a workspace. Sending a draft that did arrive changes nothing. */
export async function recover(workspace: string, wanted: (path: string) => boolean, banners: Notices) {
  const recovery: Recovery = { saved: [], unsaved: [] };
  for (const draft of kept().filter((draft) => draft.workspace === workspace && wanted(draft.path))) {
    try {
      const saved = await send(draft);
      forget(draft);
      recovery.saved.push(saved);
      if (saved.conflict && saved.path !== draft.path) banners.show(`recovered ${saved.path}`, recovered(saved));
    } catch {
      recovery.unsaved.push(draft);
    }
  }
  return recovery;
}

function recovered({ path, conflict, deleted }: Saved): HTMLElement {
  const detail = `${conflict} had ${deleted ? "been deleted" : "changed"} meanwhile, so they are in ${path}.`;
  return notice("warning", { title: "Unsaved edits were recovered", detail, action: openBeside(path) });
}

/** A link that opens another version of a notebook in a new tab, for comparing. */
export function openBeside(path: string): HTMLElement {
  const link = h("a", "btn", `Open ${path}`);
  link.href = url(notebookPath(path));
  link.target = "_blank";
  return link;
}
