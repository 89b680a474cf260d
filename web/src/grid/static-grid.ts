import type { Value } from "../live/messages";
import { Feed } from "./feed";
import { Grid } from "./grid";
import type { Link } from "./row-view";

export type { Link };

/** The grid for a command's answer: rows of text that never change. linkAt takes indexes into rows and names. */
export function staticGrid(
  names: string[],
  rows: string[][],
  linkAt?: (row: number, column: number) => Link | undefined,
): HTMLElement {
  const store = new Feed(false);
  store.apply({ rows: rows.map((values) => ({ values })) }, 0);
  const untyped = names.map((name) => ({ name, type: "" }));
  const indexes = new Map<Value[], number>(rows.map((values, i) => [values, i]));
  return new Grid(untyped, store, {
    live: false,
    linkAt: (row, column) => linkAt?.(indexes.get(row.values) as number, column),
  });
}
