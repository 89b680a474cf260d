import type { Listing } from "./library";
import { folderOf, within } from "./paths";

export interface Item {
  kind: "notebook" | "folder";
  path: string;
}

/** A line of the tree. One of the kind "more" stands for the rest of the notebooks in the folder at its path. */
export interface Row {
  kind: Item["kind"] | "more";
  path: string;
  level: number;
  expanded?: boolean;
  rest?: number;
}

/** How many of a folder's notebooks are drawn at first, and how many more each time they are asked for. */
const pageSize = 200;

const byName = new Intl.Collator(undefined, { numeric: true }).compare;

/** Which rows the tree shows: in each expanded folder its notebooks, and then its folders. */
export class Rows {
  readonly expanded: Set<string>;
  readonly #pages = new Map<string, number>();
  #notebooks = new Map<string, string[]>();
  #folders = new Map<string, string[]>();
  /** These are shown even past the end of their folder's page. */
  readonly #pinned = new Set<string>();

  constructor(expanded: string[]) {
    this.expanded = new Set(expanded);
  }

  load({ notebooks, folders }: Pick<Listing, "notebooks" | "folders">): void {
    this.#notebooks = byFolder(notebooks);
    this.#folders = byFolder(folders);
  }

  reveal(path: string): void {
    this.#pinned.add(path);
    for (let folder = folderOf(path); folder; folder = folderOf(folder)) this.expanded.add(folder);
  }

  showMore(folder: string): void {
    this.#pages.set(folder, (this.#pages.get(folder) ?? 1) + 1);
  }

  list(folder = "", level = 1): Row[] {
    const all = this.#notebooks.get(folder) ?? [];
    const limit = (this.#pages.get(folder) ?? 1) * pageSize;
    const rows = all
      .filter((path, i) => i < limit || this.#pinned.has(path))
      .map((path): Row => ({ kind: "notebook", path, level }));
    if (rows.length < all.length) rows.push({ kind: "more", path: folder, level, rest: all.length - rows.length });
    for (const path of this.#folders.get(folder) ?? []) {
      const expanded = this.expanded.has(path);
      rows.push({ kind: "folder", path, level, expanded }, ...(expanded ? this.list(path, level + 1) : []));
    }
    return rows;
  }
}

/** The row of a path, or that of the collapsed folder which hides it. */
export function rowFor(rows: Row[], path: string): Row | undefined {
  return rows.find((row) => row.kind !== "more" && (row.path === path || (!row.expanded && within(path, row.path))));
}

function byFolder(paths: string[]): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const path of paths.toSorted(byName)) {
    const group = groups.get(folderOf(path));
    if (group) group.push(path);
    else groups.set(folderOf(path), [path]);
  }
  return groups;
}
