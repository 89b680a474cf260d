// These need no browser.
import { expect, test } from "@playwright/test";
import type { CellData } from "../src/notebook/document";
import { pairUp } from "../src/notebook/pair-up";
import { Zone } from "../src/zone";

test("a zone reads the times that it spells, around changes of its clocks too", () => {
  const zone = new Zone();
  for (const [name, instant, spelled] of [
    ["UTC", "1969-12-31T23:59:59.999Z", "1969-12-31 23:59:59.999"],
    ["Asia/Kolkata", "2026-10-14T20:00:00.001Z", "2026-10-15 01:30:00.001"],
    ["America/St_Johns", "2026-01-01T00:00:00Z", "2025-12-31 20:30:00.000"],
    ["Europe/Berlin", "2026-03-29T01:00:00Z", "2026-03-29 03:00:00.000"],
    ["Europe/Berlin", "2026-10-25T00:30:00Z", "2026-10-25 02:30:00.000"],
    ["Europe/Berlin", "2026-10-25T02:00:00Z", "2026-10-25 03:00:00.000"],
  ] as const) {
    zone.set(name);
    expect(zone.format(Date.parse(instant))).toBe(spelled);
    expect(zone.parse(spelled)).toBe(Date.parse(instant));
  }
  expect(zone.parse(" 2026-01-02 ")).toBe(Date.parse("2026-01-01T23:00:00Z"));
  for (const wrong of ["2026-03-29 02:30", "2026-02-30", "2026-01-01 25:00", "01/02/2026", ""])
    expect(zone.parse(wrong), wrong).toBeUndefined();
  for (const outside of [Number.NaN, 9e18, 3e14]) expect(zone.format(outside)).toBeUndefined();
});

test("the cells of a changed file are matched with those that they were", () => {
  const cells = (...texts: string[]) =>
    texts.map((spec): CellData => {
      const [text = "", id] = spec.split("#");
      return { kind: text === text.toUpperCase() ? "sql" : "markdown", text, attrs: id ? { id } : {}, origin: "" };
    });
  expect(pairUp(cells("A", "b", "C"), cells("C", "NEW", "A", "b"))).toEqual([2, -1, 0, 1]);
  expect(pairUp(cells("A", "B", "C"), cells("A", "B2", "C"))).toEqual([0, 1, 2]);
  expect(pairUp(cells("A", "B"), cells("A2", "B2", "C"))).toEqual([0, 1, -1]);
  expect(pairUp(cells("A#x", "B"), cells("B", "A2#x"))).toEqual([1, 0]);
  expect(pairUp(cells("A", "A#x"), cells("A#x"))).toEqual([1]);
  expect(pairUp(cells("A", "b"), cells("A", "B"))).toEqual([0, -1]);
});
