// The rows of a result that a chart draws, and the points that they make.
import { count, counted } from "../format";
import { listed, type RowStore, type StoredRow } from "../grid/store";
import type { Header, Value } from "../live/messages";
import { type Field, valueIn } from "./fields";
import type { Spec } from "./spec";
import { briefly, nameOf } from "./spell";
import { type Unsettled, type Windows, windowsOf } from "./windows";

export interface Sample {
  /** Of two rows on one point, the later is drawn. */
  rows: StoredRow[];
  /** How many rows came before the first, and are no longer kept. */
  evicted: number;
  windows?: Windows;
  /** Sentences on what the chart leaves out, or shows with a caveat. */
  notes: string[];
}

export interface Point {
  field: Field;
  /** As the server spelled it. */
  value: Value;
  /** Null if the value cannot be drawn: NULL, NaN or an infinity. */
  y: number | null;
  state?: Unsettled;
}

export const stateWords = { open: "so far", partial: "partial" };

export function sampleOf(header: Header, store: RowStore, { closedOnly }: Spec): Sample {
  const all = store.newestFirst ? listed(store).reverse() : listed(store);
  const present = all.filter(({ deleted }) => !deleted);
  const windows = windowsOf(header, present);
  const sample = { ...sampleFrom(all, windows, closedOnly), evicted: store.evicted };
  const unsettled = new Set(windows && closedOnly ? present.filter(windows.stateOf).map(windows.startOf) : []);
  if (unsettled.size > 0) sample.notes.push(`Left out: ${counted(unsettled.size, "open or partial window")}.`);
  return sample;
}

/** all has the oldest row first. */
export function sampleFrom(all: StoredRow[], windows: Windows | undefined, closedOnly: boolean): Sample {
  const rows = all.filter(({ deleted }) => !deleted);
  const deletes = all.length - rows.length;
  const notes =
    deletes > 0 ? [`${counted(deletes, "delete")} cannot be applied, so deleted rows are still drawn.`] : [];
  return { rows: closedOnly ? rows.filter((row) => !windows?.stateOf(row)) : rows, evicted: 0, windows, notes };
}

export function pointOf(row: StoredRow, field: Field, windows?: Windows): Point {
  const value = valueIn(row, field);
  const y = value === null ? Number.NaN : Number(value);
  return { field, value, y: Number.isFinite(y) ? y : null, state: windows?.stateOf(row) };
}

/** A point's value, with its caveat. */
export function figureOf({ field, value, state }: Point): string {
  return briefly(field, value) + (state ? ` ${stateWords[state]}` : "");
}

/** A text that two rows share only if they agree in some fields. */
export function identityOf(row: StoredRow, fields: Field[]): string {
  return JSON.stringify(fields.map((field) => valueIn(row, field)));
}

/** What a row's point is called. The name of its y column is added if it is wanted, or if there is no other. */
export function labelOf(row: StoredRow, by: Field[], y: Field, withY: boolean): string {
  const names = by.map((field) => nameOf(field, valueIn(row, field)));
  return (names.length === 0 || withY ? [...names, y.name] : names).join(" · ");
}

/** Keeps the later of two rows that share a place. It reports whether there were two. */
export function keepLater<Place>(places: Map<Place, StoredRow>, place: Place, row: StoredRow): boolean {
  const earlier = places.get(place);
  if (!earlier || earlier.changedAt <= row.changedAt) places.set(place, row);
  return earlier !== undefined;
}

export function coveredNote(covered: number, what: string): string {
  const rows = covered === 1 ? "1 row shares" : `${count(covered)} rows share`;
  return `${rows} a ${what} with a later one, and only the latest is shown.`;
}

export const byName = new Intl.Collator("en", { numeric: true }).compare;
