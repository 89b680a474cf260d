import { find, setText } from "../dom";
import type { Actions } from "./actions";
import type { Library } from "./library";
import { folderOf, placeName, within } from "./paths";
import { sizeLimit, upload } from "./upload";

const rowType = "application/x-workbench-path";

/** Lets files be dropped anywhere on the page to upload them, and rows of the tree on a folder to move them. */
export function bindDrops(library: Library, actions: Actions): void {
  const hint = find(document, ".drop-hint");
  /** The path of the row that is being dragged. A drag's own data is sealed until the drop. */
  let dragged: string | undefined;

  /** The folder that a drop here would go to, if any. */
  function destination({ target, dataTransfer }: DragEvent): string | undefined {
    const over = target instanceof Element ? target : document.body;
    const folder = over.closest<HTMLElement>("[data-folder]")?.dataset.folder ?? "";
    // An editor takes a dropped file's text itself.
    if (dataTransfer?.types.includes("Files")) return over.closest(".cm-content") ? undefined : folder;
    if (!dragged || !dataTransfer?.types.includes(rowType) || !over.closest(".files")) return undefined;
    return folder === folderOf(dragged) || within(folder, dragged) ? undefined : folder;
  }

  function show(folder: string | undefined, uploading = false): void {
    for (const row of document.querySelectorAll<HTMLElement>(".files [data-kind=folder]"))
      row.classList.toggle("drop-target", row.dataset.path === folder);
    hint.hidden = folder === undefined;
    const what = uploading ? `add .md and .sql files, of up to ${sizeLimit(library)} each,` : "move it";
    setText(find(hint, "span"), `Drop to ${what} to ${placeName(folder ?? "")}`);
  }

  document.addEventListener("dragstart", ({ target, dataTransfer }) => {
    dragged = target instanceof HTMLElement && target.role === "treeitem" ? target.dataset.path : undefined;
    if (dragged) dataTransfer?.setData(rowType, dragged);
  });
  document.addEventListener("dragover", (event) => {
    const folder = destination(event);
    show(folder, event.dataTransfer?.types.includes("Files"));
    if (folder !== undefined) event.preventDefault();
  });
  document.addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || show(undefined));
  document.addEventListener("drop", (event) => {
    const folder = destination(event);
    show(undefined);
    if (folder === undefined) return;
    event.preventDefault();
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length > 0) void upload(library, files, folder);
    else if (dragged) void actions.move(dragged, folder);
  });
}
