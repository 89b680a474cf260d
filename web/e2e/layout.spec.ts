// These need no browser.
import { expect, test } from "@playwright/test";
import { type Cell, type Link, layout } from "../src/graph/layout";

/** Lays out paths such as "a b c", and gives each node as "name column,row". */
function places(paths: string[], options = {}): string {
  const names = paths.map((path) => path.split(" "));
  const links = names.flatMap((path) => path.slice(1).map((to, i) => ({ from: path[i] ?? "", to })));
  const vertices = [...new Set(names.flat())].map((id) => ({ id }));
  return [...layout(vertices, links, options)].map(([id, { column, row }]) => `${id} ${column},${row}`).join(" ");
}

test("paths are straight, a join's second input is beside it, and a cycle is opened", () => {
  expect(places(["a b c", "a j k", "u j"])).toBe("a 0,0 b 1,0 c 2,0 j 1,1 k 2,1 u 0,1");
  expect(places(["a b c j", "u j"], { tight: true })).toBe("a 0,0 b 1,0 c 2,0 j 3,0 u 2,1");
  expect(places(["t s q s", "x y x"])).toBe("t 0,0 s 1,0 q 2,0 x 0,1 y 1,1");
});

test("as a graph with cycles grows and shrinks, no node moves and no two share a cell", () => {
  let seed = 7;
  const below = (limit: number) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  let ids: string[] = [];
  let keep = new Map<string, Cell>();
  const links: Link[] = [];
  for (let round = 0; round < 60; round++) {
    ids = [...ids.filter(() => below(20) > 0), ...Array.from({ length: 1 + below(8) }, (_, i) => `${round}.${i}`)];
    const any = () => ids.at(-1 - below(Math.min(ids.length, 16))) ?? "";
    for (let i = below(8); i > 0; i--) links.push({ from: any(), to: any() });
    const vertices = ids.map((id) => ({ id }));
    const cells = layout(vertices, links, { keep });
    expect(new Set([...cells.values()].map(({ column, row }) => `${column},${row}`)).size).toBe(ids.length);
    const kept = ids.filter((id) => keep.has(id));
    expect(kept.map((id) => cells.get(id))).toEqual(kept.map((id) => keep.get(id)));
    keep = cells;
  }
});
