import { type Field, fieldsOf, valueIn } from "../chart/fields";
import { byName } from "../chart/sample";
import { keysOf } from "../chart/suggest";
import { isQuantity } from "../grid/columns";
import { compareNumbers } from "../grid/numbers";
import type { HeldRow } from "../watch/mirror";
import { type Content, isFeed } from "./content";

/** NULL comes last in both directions. */
export function sorted(rows: HeldRow[], field: Field, descending: boolean): HeldRow[] {
  const compare = isQuantity(field) ? (a: string, b: string) => compareNumbers(a, b) : byName;
  return rows.toSorted((one, other) => {
    const [a, b] = [valueIn(one, field), valueIn(other, field)];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return (descending ? compare(b, a) : compare(a, b)) || byName(one.key ?? "", other.key ?? "");
  });
}

/** Every display has the same order, whenever it joined: the newest event or window first, then by key. */
export function inOwnOrder(rows: HeldRow[], { header, windows }: Content): HeldRow[] {
  if (isFeed(header)) return rows.toReversed();
  const [key] = keysOf(fieldsOf(header));
  const keyed = key ? sorted(rows, key, false) : rows;
  return windows ? keyed.toSorted((a, b) => windows.startOf(b) - windows.startOf(a)) : keyed;
}
