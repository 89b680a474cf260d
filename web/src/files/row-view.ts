import { notebookPath, url } from "../api";
import { find, h, icon, setText } from "../dom";
import { count } from "../format";
import { folderOf, nameOf } from "./paths";
import type { Row } from "./rows";

export function keyOf({ kind, path }: Row): string {
  return `${kind}:${path}`;
}

/** Builds what never changes of a row. Dragging reads its data attributes. */
export function rowElement({ kind, path, level }: Row, editable: boolean): HTMLElement {
  const element = h("div", "item", icon(kind === "more" ? "chevron-down" : "file-text"), label(kind, path));
  element.role = "treeitem";
  element.ariaLevel = String(level);
  element.style.setProperty("--level", String(level));
  element.dataset.kind = kind;
  element.dataset.folder = kind === "notebook" ? folderOf(path) : path;
  if (kind === "more") return element;
  element.dataset.path = path;
  element.ariaLabel = nameOf(path);
  element.title = path;
  element.draggable = editable;
  if (editable) element.append(actionsButton(path));
  return element;
}

export function paintRow(element: HTMLElement, row: Row, { open, tabStop }: { open: boolean; tabStop: boolean }): void {
  element.ariaCurrent = open ? "page" : null;
  for (const stop of [element, ...element.querySelectorAll("button")]) stop.tabIndex = tabStop ? 0 : -1;
  if (row.kind === "more") setText(find(element, ".clip"), `Show more (${count(row.rest ?? 0)} left)`);
  if (row.kind === "folder" && element.ariaExpanded !== String(row.expanded)) {
    element.ariaExpanded = String(row.expanded);
    // Swapping the icon's element would lose a click that began on it.
    find(element, "use").setAttribute("href", row.expanded ? "#icon-folder-open" : "#icon-folder");
  }
}

/** A notebook's name is a real link, so that it can be opened in a new tab. */
function label(kind: Row["kind"], path: string): HTMLElement {
  if (kind !== "notebook") return h("span", "clip", nameOf(path));
  const link = h("a", "clip", nameOf(path));
  link.href = url(notebookPath(path));
  link.tabIndex = -1;
  link.draggable = false;
  return link;
}

function actionsButton(path: string): HTMLElement {
  const element = h("button", "btn ghost icon small", icon("ellipsis"));
  element.type = "button";
  element.ariaLabel = `Actions for ${nameOf(path)}`;
  element.ariaHasPopup = "menu";
  return element;
}
