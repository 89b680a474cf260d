import type { Cell } from "../notebook/cell";
import { placesOf, slug, unique } from "../notebook/places";
import { SqlCell } from "../notebook/sql-cell";

/** The address of this notebook with these parameters. It never holds the token. */
export function notebookLink(params: URLSearchParams, anchor = ""): string {
  const link = new URL(location.pathname, location.origin);
  link.search = String(params);
  link.hash = encodeURIComponent(anchor);
  return link.href;
}

/** What follows # in a link to a cell. A SQL cell is given an id, if the file can be saved, so that the link follows it. */
export function anchorOf(cell: Cell, cells: Cell[], writable: boolean): string {
  const places = placesOf(cells);
  const anchor = places.find((place) => place.cell === cell)?.anchor;
  if (anchor) return anchor;
  if (!(cell instanceof SqlCell && writable)) return `cell-${cells.indexOf(cell) + 1}`;
  const id = unique(slug(cell.name) || subjectOf(cell.data.text), new Set(places.map((place) => place.anchor)));
  cell.setAttrs({ id });
  return id;
}

/** A word to know a cell by: the first thing that it creates or reads, at a guess. */
function subjectOf(sql: string): string {
  const [, name = "query"] = sql.match(/\b(?:STREAM|TABLE|FROM|INTO)\s+(?:IF\s+(?:NOT\s+)?EXISTS\s+)?`?(\w+)/i) ?? [];
  return name.toLowerCase();
}
