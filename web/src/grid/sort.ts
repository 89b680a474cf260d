import type { Column, Row } from "../live/messages";
import { isNumeric } from "./columns";
import { compareNumbers } from "./numbers";
import { instantOf, isTime } from "./times";

export interface Sort {
  position: number;
  descending: boolean;
}

/** A value, and the nearest double if it is a number or a time, which settles most comparisons. */
export interface SortKey {
  text: string;
  near: number;
}

export function sortKey(column: Column, text: string): SortKey {
  return { text, near: isTime(column) ? instantOf(column, text) : isNumeric(column) ? Number(text) : 0 };
}

/** A command's answer has no types, so the numbers in its text are put in order too. */
const natural = new Intl.Collator("en", { numeric: true });

/** How a column's values are ordered. Text goes by its characters' codes, as it does in a WHERE. */
export function orderOf(column: Column): (a: SortKey, b: SortKey) => number {
  if (isTime(column)) return (a, b) => a.near - b.near;
  if (isNumeric(column)) return (a, b) => compareNumbers(a.text, b.text, a.near, b.near);
  if (!column.type) return (a, b) => natural.compare(a.text, b.text);
  return (a, b) => (a.text < b.text ? -1 : a.text > b.text ? 1 : 0);
}

/** In either direction, equal rows keep their order and NULLs come last. */
export function sorted<R extends Row>(rows: R[], columns: Column[], { position, descending }: Sort): R[] {
  const column = columns[position] as Column;
  const order = orderOf(column);
  const keyed: { row: R; key: SortKey }[] = [];
  const nulls: R[] = [];
  for (const row of rows) {
    const value = row.values[position] ?? null;
    if (value === null) nulls.push(row);
    else keyed.push({ row, key: sortKey(column, value) });
  }
  keyed.sort(descending ? (a, b) => order(b.key, a.key) : (a, b) => order(a.key, b.key));
  return keyed.map(({ row }) => row).concat(nulls);
}
