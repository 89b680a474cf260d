// The grid's stores need no browser.
import { expect, test } from "@playwright/test";
import { Feed } from "../src/grid/feed";
import { Keyed } from "../src/grid/keyed";
import { Pausable } from "../src/grid/pausable";
import { maxCharacters, maxRows, type RowStore } from "../src/grid/store";

const numbered = (count: number) => Array.from({ length: count }, (_, n) => ({ key: `${n}`, values: [`${n}`] }));
const shown = (store: RowStore) => Array.from({ length: store.length }, (_, i) => store.at(i)?.values[0]);

for (const [name, create] of Object.entries({ feed: () => new Feed(false), table: () => new Keyed() })) {
  test(`a ${name} keeps its newest rows, and counts the rest`, () => {
    const store = create();
    const rows = numbered(2 * maxRows + 3);
    store.apply({ rows: rows.slice(0, 7) }, 0);
    store.apply({ rows: rows.slice(7) }, 0);
    expect(shown(store)).toEqual(rows.slice(-maxRows).map((row) => row.key));
    expect(store.evicted).toBe(maxRows + 3);
  });

  test(`huge values cannot make a ${name} grow without bound`, () => {
    const store = create();
    const third = "x".repeat(Math.floor(maxCharacters / 3));
    store.apply({ rows: numbered(5).map(({ key }) => ({ key, values: [third] })) }, 0);
    expect([store.length, store.evicted]).toEqual([3, 2]);
  });
}

test("a table updates in place, deletes, and lets windows expire", () => {
  const store = new Keyed();
  const row = (key: string, value: string, window: number) => ({ key, values: [value], window });
  store.apply({ rows: [row("a", "a1", 30), row("b", "b1", 20), row("c", "c1", 10), row("a", "a2", 30)] }, 0);
  expect(shown(store)).toEqual(["a2", "b1", "c1"]);
  store.apply(
    {
      rows: [
        { key: "a", values: [null], deleted: true },
        { key: "unseen", values: [null], deleted: true },
      ],
    },
    0,
  );
  expect(shown(store)).toEqual(["b1", "c1"]);
  store.apply({ rows: [row("a", "a3", 30)], expireBefore: 20 }, 0);
  expect(shown(store)).toEqual(["b1", "a3"]);
  expect(store.evicted).toBe(0);
});

test("a paused table keeps the values of rows that nobody had read", () => {
  const store = new Pausable(new Keyed());
  store.apply({ rows: [{ key: "a", values: "a\x7f1" }] }, 0);
  store.pause();
  store.apply({ rows: [{ key: "a", values: "a\x7f\x1b" }] }, 0);
  expect(store.at(0)?.values).toEqual(["a", "1"]);
  store.resume();
  expect(store.at(0)?.values).toEqual(["a", null]);
});
