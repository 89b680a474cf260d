// Shapes rows into a list of labelled values, for big numbers and bars of categories.
import { count, counted } from "../format";
import { isQuantity } from "../grid/columns";
import type { StoredRow } from "../grid/store";
import { zone } from "../zone";
import { isInstant, placeOf, valueIn } from "./fields";
import { byName, coveredNote, identityOf, keepLater, labelOf, type Point, pointOf, type Sample } from "./sample";
import type { Spec } from "./spec";
import { moment } from "./spell";

export const maxBars = 20;
const maxNumbers = 12;

export interface Item {
  label: string;
  /** Items of one series have one colour. */
  series: string;
  point: Point;
}

export interface Itemized {
  items: Item[];
  notes: string[];
}

/** Reports whether a chart is a list of values, and not a plot. */
export function isItemized({ view, x }: Spec): boolean {
  return view === "number" || (view === "bar" && !(x && isInstant(x)));
}

/** room is how many items fit, if that is fewer than a chart ever has. */
export function itemsOf(sample: Sample, spec: Spec, room = maxBars): Itemized {
  const notes = [...sample.notes];
  const by = spec.x ? [spec.x, ...spec.series] : spec.series;
  const rows = latestRows(sample, spec, notes);
  const [limit, noun] = spec.view === "bar" ? [maxBars, "bars"] : [maxNumbers, "numbers"];
  const sized = rows.map((row) => ({ row, size: sizeOf(row, spec) })).sort((a, b) => b.size - a.size);
  const kept = sized.slice(0, Math.max(1, Math.floor(Math.min(limit, room) / spec.y.length))).map(({ row }) => row);
  if (kept.length < rows.length)
    notes.push(
      `The ${kept.length * spec.y.length} largest of ${count(rows.length * spec.y.length)} ${noun} are shown.`,
    );
  const items = arrange(kept, spec).flatMap((row) =>
    spec.y.map((y) => ({
      label: labelOf(row, by, y, spec.y.length > 1 || kept.length === 1),
      series: `${identityOf(row, spec.series)}${y.at}`,
      point: pointOf(row, y, sample.windows),
    })),
  );
  return { items, notes };
}

/** One row an item. Of windows, only the newest is wanted: a key that it lacks has no value now. */
function latestRows({ rows, windows }: Sample, { view, x, series }: Spec, notes: string[]): StoredRow[] {
  const by = x ? [x, ...series] : series;
  let current = rows;
  if (windows?.regular && rows.length > 0 && !by.some(({ time }) => time)) {
    const newest = rows.reduce((most, row) => Math.max(most, windows.startOf(row)), Number.NEGATIVE_INFINITY);
    current = rows.filter((row) => windows.startOf(row) === newest);
    notes.unshift(`The window from ${moment(newest)} ${zone.name}.`);
  }
  const latest = new Map<string, StoredRow>();
  for (const row of current) keepLater(latest, identityOf(row, by), row);
  const covered = current.length - latest.size;
  if (covered > 0 && by.length === 0) notes.push(`The latest of ${counted(current.length, "row")}.`);
  else if (covered > 0) notes.push(coveredNote(covered, view === "bar" ? "bar" : "label"));
  return [...latest.values()];
}

/** A row with nothing to draw is the first to go. */
function sizeOf(row: StoredRow, { y }: Spec): number {
  return Math.max(...y.map((field) => pointOf(row, field).y).map((value) => (value === null ? -1 : Math.abs(value))));
}

/** Bars go from high to low, or along a numeric x. Numbers go by name, so that each stays where it is. */
function arrange(rows: StoredRow[], { view, x, y: [y], series }: Spec): StoredRow[] {
  const named = rows.toSorted((a, b) => byName(identityOf(a, series), identityOf(b, series)));
  if (view === "number" || !y) return named;
  if (x && isQuantity(x)) return named.sort((a, b) => placeOf(x, valueIn(a, x)) - placeOf(x, valueIn(b, x)));
  const categoryOf = (row: StoredRow) => identityOf(row, x ? [x] : series);
  const highest = new Map<string, number>();
  const heightOf = (row: StoredRow) => highest.get(categoryOf(row)) ?? -Number.MAX_VALUE;
  for (const row of rows) highest.set(categoryOf(row), Math.max(heightOf(row), pointOf(row, y).y ?? -Number.MAX_VALUE));
  return named.sort((a, b) => heightOf(b) - heightOf(a) || byName(categoryOf(a), categoryOf(b)));
}
