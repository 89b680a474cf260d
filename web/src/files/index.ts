import { call } from "../api";
import { find, onActions } from "../dom";
import { type MenuItem, openMenu } from "../menu";
import type { NotebookFile } from "../notebook/file";
import { recover } from "../notebook/recover";
import { Notices } from "../notice";
import { poll } from "../poll";
import { Actions } from "./actions";
import { bindDrops } from "./drop";
import { Library, type Listing } from "./library";
import { bindRecent } from "./recent";
import { searchFiles } from "./search";
import { Tree } from "./tree";
import { chooseUpload } from "./upload";

const refreshEveryMs = 2000;

/** A page that only tells of a problem has no files. */
let bound: { library: Library; actions?: Actions } | undefined;

/** Binds the list of notebooks, in the sidebar or on the home page. On a notebook's page it is given the open file. */
export function bindFiles(open?: NotebookFile): void {
  const panel = document.querySelector<HTMLElement>("[data-listing]");
  if (!panel) return;
  const library = new Library(JSON.parse(panel.dataset.listing ?? ""), open);
  const actions = library.listing.readOnly ? undefined : new Actions(library);
  bound = { library, actions };
  if (open) new Tree(panel, library, actions);
  else bindRecent(find(panel, ".list"), library);
  onActions(document.body, { searchFiles: () => searchFiles(library) });
  if (actions) bindChanges(library, actions);
  poll(() => library.refresh(), refreshEveryMs);
  open?.addEventListener("moved", () => library.refresh().catch(() => {}));
}

/** Gives the palette the notebooks, on a page that does not list them. */
export async function bindUnlistedFiles(): Promise<void> {
  const library = new Library(await call<Listing>("GET", "/files"));
  bound = { library, actions: library.listing.readOnly ? undefined : new Actions(library) };
}

function bindChanges(library: Library, actions: Actions): void {
  onActions(document.body, {
    fileMenu: (opener) => openMenu(opener, actions.workspaceMenu()),
    uploadFiles: () => chooseUpload(library, ""),
    showTrash: () => actions.showTrash(),
  });
  bindDrops(library, actions);
  // A draft must not wait for its own notebook to be opened: that may have been renamed or deleted.
  const elsewhere = (path: string) => path !== library.open?.path;
  void recover(library.listing.workspace, elsewhere, new Notices(find(document, ".banners")));
}

export function newNotebook(): void {
  bound?.actions?.newNotebook("");
}

/** What can be done to files, for the command palette. */
export function fileCommands(): MenuItem[] {
  if (!bound) return [];
  const { library, actions } = bound;
  const search: MenuItem = { label: "Search notebooks", icon: "text-search", run: () => searchFiles(library) };
  if (!actions) return [search];
  return [search, ...actions.workspaceMenu(), ...(library.open ? openCommands(actions, library.open.path) : [])];
}

function openCommands(actions: Actions, path: string): MenuItem[] {
  const item = { kind: "notebook", path } as const;
  return [
    { label: "Rename this notebook", icon: "pencil", run: () => actions.rename(item) },
    { label: "Move this notebook to a folder", icon: "folder-input", run: () => actions.chooseFolder(path) },
    { label: "Duplicate this notebook", icon: "copy", run: () => actions.duplicate(path) },
    { label: "Move this notebook to the trash", icon: "trash-2", run: () => actions.trash(item) },
  ];
}

/** The paths of the workspace's notebooks, for the command palette. */
export function notebookPaths(): string[] {
  return bound?.library.listing.notebooks ?? [];
}
