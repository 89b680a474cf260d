// Which of a panel's rows speak of the present, and what its limits say of them.
import { type Field, isInstant, valueIn } from "../chart/fields";
import { identityOf, labelOf } from "../chart/sample";
import type { Spec } from "../chart/spec";
import type { StoredRow } from "../grid/store";
import { type Limit, limitPassed } from "./limits";
import type { TimedWindows } from "./windows";

/** A key that has had no row in so many windows is no longer missed. */
const rememberedWindows = 60;

/** Rows, with what places them in time. A table without windows has only present ones. */
export interface History {
  rows: StoredRow[];
  windows?: TimedWindows;
  timeOf?(row: StoredRow): number;
}

/** The worst limit that is passed, and by which values. */
export interface Breach {
  limit: Limit;
  field: Field;
  labels: string[];
  /** They have no row in the last window, as a count of zero has none. */
  absent?: boolean;
}

/** The columns that tell one present value from another. */
function keysIn({ x, series }: Spec): Field[] {
  return x && !isInstant(x) ? [x, ...series] : series;
}

/** The newest window's rows, or else each key's newest. */
export function newestOf({ rows, windows, timeOf }: History, spec: Spec): StoredRow[] {
  if (!timeOf) return rows;
  if (!windows?.regular) return latestByKey(rows, keysIn(spec), timeOf);
  const newest = rows.reduce((most, row) => Math.max(most, timeOf(row)), Number.NEGATIVE_INFINITY);
  return rows.filter((row) => timeOf(row) === newest);
}

function latestByKey(rows: StoredRow[], keys: Field[], timeOf: (row: StoredRow) => number): StoredRow[] {
  const latest = new Map<string, StoredRow>();
  for (const row of rows) {
    const identity = identityOf(row, keys);
    const other = latest.get(identity);
    if (!other || timeOf(other) <= timeOf(row)) latest.set(identity, row);
  }
  return [...latest.values()];
}

/** closed must have no open window, or a lower limit would be passed at the start of each. */
export function breachIn(closed: History, spec: Spec, limits: Limit[]): Breach | undefined {
  if (limits.length === 0) return undefined;
  const keys = keysIn(spec);
  const present = newestOf(closed, spec).filter((row) => !closed.windows?.isPast(row));
  const missed = missedIn(closed, keys, present);
  const labelsOf = (rows: StoredRow[], field: Field) =>
    present.length + missed.length > 1 || spec.y.length > 1
      ? rows.map((row) => labelOf(row, keys, field, spec.y.length > 1))
      : [];
  for (const limit of limits) {
    for (const field of spec.y) {
      const past = present.filter((row) => limitPassed([limit], valueIn(row, field)));
      if (past.length > 0) return { limit, field, labels: labelsOf(past, field) };
      // An average of nothing is not zero, and averages are DOUBLEs.
      const countsAsZero = field.type !== "DOUBLE" && limit.comparison.startsWith("<") && limitPassed([limit], "0");
      if (countsAsZero && missed.length > 0) return { limit, field, labels: labelsOf(missed, field), absent: true };
    }
  }
  return undefined;
}

/** The last row of each key that had one in a recent window, and has none now. */
function missedIn({ rows, windows }: History, keys: Field[], present: StoredRow[]): StoredRow[] {
  if (!windows?.regular) return [];
  const here = new Set(present.map((row) => identityOf(row, keys)));
  const [since = 0] = [...new Set(rows.map(windows.startOf))].sort((a, b) => a - b).slice(-rememberedWindows);
  return latestByKey(rows, keys, windows.startOf).filter(
    (row) => windows.startOf(row) >= since && !here.has(identityOf(row, keys)),
  );
}
