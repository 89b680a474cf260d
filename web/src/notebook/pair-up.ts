import type { CellData } from "./document";

/**
 * Finds for each cell of a changed file the position of the cell that it was, or -1 if it is new.
 * The surest sign counts first: the same text, then the same id, then the same place after a cell that is known.
 */
export function pairUp(before: CellData[], after: CellData[]): number[] {
  const pairs = after.map(() => -1);
  const taken = new Set<number>();
  const pairBy = (same: (old: CellData, next: CellData, inPlace: boolean) => boolean) => {
    for (const [i, next] of after.entries()) {
      if (pairs[i] !== -1) continue;
      const place = (pairs.slice(0, i).findLast((position) => position >= 0) ?? -1) + 1;
      const found = before.findIndex(
        (old, j) => !taken.has(j) && old.kind === next.kind && same(old, next, j === place),
      );
      pairs[i] = found;
      taken.add(found);
    }
  };
  pairBy((old, next) => old.text === next.text && old.attrs?.id === next.attrs?.id);
  pairBy((old, next) => old.text === next.text);
  pairBy((old, next) => Boolean(old.attrs?.id) && old.attrs?.id === next.attrs?.id);
  pairBy((_old, _next, inPlace) => inPlace);
  return pairs;
}
