import type { Batch, Row } from "../live/messages";

/** A result keeps this many rows, and this many characters in their values. Past either, the oldest rows go. */
export const maxRows = 10_000;
export const maxCharacters = 32_000_000;

export interface StoredRow extends Row {
  /** How many rows were added before it. */
  serial: number;
  /** When it arrived or last changed, on the clock of performance.now. */
  changedAt: number;
  /** Its key has left the table, and the grid is only keeping its place. */
  removed?: boolean;
}

/** Rows in the order they are shown, unless the user sorts them. */
export interface RowList {
  readonly length: number;
  at(position: number): StoredRow | undefined;
}

/** The rows of one result, within the bounds above. */
export interface RowStore extends RowList {
  /** New rows appear at the top. */
  readonly newestFirst: boolean;
  /** How many rows have ever been added, and how many of them went to stay within bounds. */
  readonly added: number;
  readonly evicted: number;
  apply(batch: Batch, now: number): void;
}

export function listed(rows: RowList): StoredRow[] {
  const list: StoredRow[] = [];
  for (let i = 0; i < rows.length; i++) list.push(rows.at(i) as StoredRow);
  return list;
}
