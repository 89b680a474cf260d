import { Feed } from "./feed";
import { Grid } from "./grid";

/** What a click on a value does. */
export interface Link {
  title: string;
  follow(): void;
}

/** The grid for a command's answer: rows of text that never change. linkAt takes indexes into rows and names. */
export function staticGrid(
  names: string[],
  rows: string[][],
  _linkAt?: (row: number, column: number) => Link | undefined,
): HTMLElement {
  const store = new Feed(false);
  store.apply({ rows: rows.map((values) => ({ values })) }, 0);
  const untyped = names.map((name) => ({ name, type: "" }));
  return new Grid(untyped, store, { live: false });
}
