import type { Column, Value } from "../live/messages";

/** Reports whether a column holds instants: a TIMESTAMP, ROWTIME or a window's bound. */
export function isTime(column: Column): boolean {
  return column.time === true || column.type === "TIMESTAMP";
}

/** A value of such a column in epoch milliseconds, or NaN. The server spells a TIMESTAMP in UTC. */
export function instantOf(column: Column, value: Value): number {
  if (value === null) return Number.NaN;
  return column.type === "TIMESTAMP" ? Date.parse(`${value}Z`) : Number(value);
}
