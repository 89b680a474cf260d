// Which windows of a result do not hold all that they will, or should.
import type { Header, Row } from "../live/messages";
import { boundIn, fieldsOf, valueIn } from "./fields";

/** An open window may still grow. A partial one began before its query did, so it lacks the earlier records. */
export type Unsettled = "open" | "partial";

export interface Windows {
  startOf(row: Row): number;
  /** It is the start, if the result has no WINDOWEND. */
  endOf(row: Row): number;
  stateOf(row: Row): Unsettled | undefined;
  /** All have one size, so every key has the same windows. Sessions do not. */
  regular: boolean;
}

export function isWindowed(header: Header): boolean {
  return boundIn(fieldsOf(header), "WINDOWSTART") !== undefined;
}

/**
 * Records close a window, not the clock, and all that a result tells of the stream's time is its newest window's
 * start. So a window counts as open until one begins at or after its end.
 */
export function windowsOf(header: Header, rows: Row[]): Windows | undefined {
  const fields = fieldsOf(header);
  const [start, end] = [boundIn(fields, "WINDOWSTART"), boundIn(fields, "WINDOWEND")];
  if (!start) return undefined;
  const startOf = (row: Row) => Number(valueIn(row, start));
  const endOf = (row: Row) => Number(valueIn(row, end ?? start));
  const newest = rows.reduce((most, row) => Math.max(most, startOf(row)), Number.NEGATIVE_INFINITY);
  const sizes = new Set(rows.map((row) => endOf(row) - startOf(row)));
  return {
    startOf,
    endOf,
    regular: !end || (sizes.size <= 1 && !sizes.has(0)),
    stateOf(row) {
      if (startOf(row) < (header.countsSince ?? Number.NEGATIVE_INFINITY)) return "partial";
      if (header.final) return undefined;
      return startOf(row) === newest || endOf(row) > newest ? "open" : undefined;
    },
  };
}
