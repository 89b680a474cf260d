// What a chart draws is worked out with no browser.
import { expect, test } from "@playwright/test";
import { itemsOf, maxBars } from "../src/chart/items";
import { figureOf, type Point, sampleOf } from "../src/chart/sample";
import { scaleOf } from "../src/chart/scale";
import { maxSeries, maxTimeBars, seriesOf } from "../src/chart/series";
import { attrsOf, readSpec, withView } from "../src/chart/spec";
import { Slots } from "../src/chart/theme";
import { Feed } from "../src/grid/feed";
import { Keyed } from "../src/grid/keyed";
import type { RowStore } from "../src/grid/store";
import type { Header, Row, Value } from "../src/live/messages";
import type { Attrs } from "../src/results/host";

/** A column is its name, its type, and any of key, hidden and time. */
function headerOf(view: Header["view"], ...columns: string[]): Header {
  const parse = ([name = "", type = "", ...roles]: string[]) => ({
    name,
    type,
    ...Object.fromEntries(roles.map((role) => [role, true])),
  });
  return { view, columns: columns.map((column) => parse(column.split(" "))) };
}

const bounds = ["WINDOWSTART BIGINT key hidden time", "WINDOWEND BIGINT key hidden time"];
const windowed = headerOf("keyed", "PAGE STRING key", "N BIGINT", ...bounds);
const readings = headerOf("feed", "AT TIMESTAMP", "SENSOR STRING", "ID INTEGER", "HEAT DOUBLE", "TAGS ARRAY<STRING>");
const totals = headerOf("keyed", "K STRING key", "N DECIMAL(30,4)");

function inWindow(page: string, n: Value, start: number, size = 10): Row {
  return { key: `${page}${start}`, values: [page, n, `${start}`, `${start + size}`] };
}

function holding(store: RowStore, ...rows: Row[]): RowStore {
  store.apply({ rows }, 0);
  return store;
}

function plotted(header: Header, store: RowStore, attrs: Attrs = {}) {
  const { spec } = readSpec(header, attrs);
  const { xs, series, notes } = seriesOf(sampleOf(header, store, spec), spec);
  const spell = (point?: Point) => point && (point.state ? figureOf(point) : point.y);
  return { xs, series: Object.fromEntries(series.map(({ name, points }) => [name, points.map(spell)])), notes };
}

function listed(header: Header, store: RowStore, attrs: Attrs) {
  const { spec } = readSpec(header, attrs);
  const { items, notes } = itemsOf(sampleOf(header, store, spec), spec);
  return [...items.map(({ label, point }) => `${label}: ${figureOf(point)}`), ...notes];
}

test("axes are suggested from the columns' types and roles", () => {
  const suggested = (header: Header, attrs: Attrs = {}) => attrsOf(header, readSpec(header, attrs).spec);
  expect(suggested(windowed)).toEqual({ view: "line", x: "WINDOWSTART", y: "N", series: "PAGE" });
  expect(suggested(windowed, { view: "bar" })).toEqual({ view: "bar", x: "PAGE", y: "N" });
  expect(suggested(readings)).toEqual({ view: "line", x: "AT", y: "HEAT", series: "SENSOR" });
  expect(suggested(headerOf("feed", "N BIGINT"))).toEqual({ view: "line", y: "N" });
  expect(suggested(headerOf("list", "CITY STRING", "N BIGINT"))).toEqual({ view: "bar", x: "CITY", y: "N" });
  const twoKeys = headerOf("keyed", "VAN INTEGER key", "CITY STRING key", "SEEN TIMESTAMP", "KM DOUBLE");
  expect(suggested(twoKeys)).toEqual({ view: "bar", x: "CITY", y: "KM", series: "VAN" });
  const oneValue = headerOf("keyed", "N BIGINT", "KEY_1 STRING key hidden");
  expect(suggested(oneValue)).toEqual({ view: "number", y: "N", series: "KEY_1" });

  const bars = withView(windowed, readSpec(windowed, {}).spec, "bar");
  expect(attrsOf(windowed, bars)).toEqual(suggested(windowed, { view: "bar" }));
  expect(attrsOf(windowed, withView(windowed, bars, "line"))).toEqual(suggested(windowed));
});

test("attributes are read as people type them, or say what is wrong", () => {
  const typed = readSpec(readings, { view: "Area", x: "None", y: "heat, Id", series: "NONE" });
  expect(typed.problem).toBeUndefined();
  expect(attrsOf(readings, typed.spec)).toEqual({ view: "area", x: "none", y: "HEAT,ID" });
  const alone = readSpec(readings, { series: "none" }).spec;
  expect(attrsOf(readings, alone).series).toBe("none");
  const odd = headerOf("list", "a,b BIGINT", "n BIGINT", "N BIGINT");
  expect(readSpec(odd, { y: "`a,b`,N" }).spec.y.map(({ at }) => at)).toEqual([0, 2]);

  const problem = (attrs: Attrs, header = readings) => readSpec(header, { view: "line", ...attrs }).problem?.title;
  expect(problem({ y: "HEAT,COLD" })).toBe("The chart's y is COLD, but the result has no such column");
  expect(problem({ y: "sensor" })).toBe("sensor cannot be the chart's y: its type is STRING, not a number");
  expect(problem({ x: "SENSOR" })).toMatch(/only a bar chart/);
  expect(problem({ x: "AT,ID" })).toBe("x=AT,ID is not one column");
  expect(problem({ series: "TAGS" })).toMatch(/its type is ARRAY<STRING>$/);
  expect(problem({ windows: "shut" })).toBe("windows=shut is not known");
  expect(problem({}, headerOf("feed", "RECORD STRING"))).toBe("This result has no numbers to draw");
});

test("an updated window replaces its point, a delete removes it, and NULL is a gap", () => {
  const store = holding(new Keyed(), inWindow("a", "1", 0), inWindow("b", "5", 0), inWindow("a", null, 10));
  holding(store, inWindow("a", "2", 0), inWindow("b", "6", 10), inWindow("b", "7", 20));
  expect(plotted(windowed, store)).toEqual({
    xs: [0, 10, 20],
    series: { a: [2, null, undefined], b: [5, 6, "7 so far"] },
    notes: ["Dotted: the window is still open."],
  });
  holding(store, { ...inWindow("b", null, 0), deleted: true });
  expect(plotted(windowed, store).series.b).toEqual([undefined, 6, "7 so far"]);
});

test("open and partial windows are marked, or left out", () => {
  const header = { ...windowed, countsSince: 3 };
  const hopping = holding(new Keyed(), ...[0, 10, 20, 30].map((start) => inWindow("a", "1", start, 20)));
  expect(plotted(header, hopping).series.a).toEqual(["1 partial", 1, "1 so far", "1 so far"]);
  expect(plotted(header, hopping, { windows: "Closed" })).toEqual({
    xs: [10],
    series: { a: [1] },
    notes: ["Left out: 3 open or partial windows."],
  });
});

test("rows that cannot all be drawn are counted", () => {
  const reading = (second: string | null, heat: string) => ({
    values: [second && `1970-01-01T00:00:0${second}.000`, "a", "1", heat, null],
  });
  const rows = [reading("2", "1.0"), reading("1", "NaN"), reading("2", "3.0"), reading(null, "4.0")];
  for (const newestFirst of [true, false]) {
    const store = holding(new Feed(newestFirst), ...rows, { ...reading("3", "0"), deleted: true });
    expect(plotted(readings, store)).toEqual({
      xs: [1000, 2000],
      series: { a: [null, 3] },
      notes: [
        "1 delete cannot be applied, so deleted rows are still drawn.",
        "Left out: 1 row with no usable AT.",
        expect.stringMatching(/^1 row shares a point with a later one, and only the latest is shown/),
        "NaN and infinities are gaps.",
      ],
    });
    expect(listed(readings, store, { view: "number" })).toEqual([
      "HEAT: 4",
      expect.anything(),
      "The latest of 4 rows.",
    ]);
  }
});

test("each limit keeps the largest or newest, and says so", () => {
  const many = holding(new Keyed(), ...Array.from({ length: 30 }, (_, n) => inWindow(`p${n}`, `${-n}`, 0)));
  const { series, notes } = plotted(windowed, many);
  expect(Object.keys(series)).toEqual(Array.from({ length: maxSeries }, (_, i) => `p${30 - maxSeries + i}`));
  expect(notes).toContain("The 12 of 30 series that reach furthest are shown.");
  expect(listed(windowed, many, { view: "bar" }).slice(maxBars - 1)).toEqual([
    "p29: -29 so far",
    "The window from 1970-01-01 00:00 UTC.",
    "The 20 largest of 30 bars are shown.",
  ]);
  const long = holding(new Keyed(), ...Array.from({ length: 300 }, (_, n) => inWindow("a", "1", 10 * n)));
  const bars = plotted(windowed, long, { view: "bar", x: "windowstart" });
  expect([bars.xs.length, bars.xs.at(-1), bars.notes[0]]).toEqual([
    maxTimeBars,
    2990,
    expect.stringMatching(/240 of 300/),
  ]);
});

test("numbers and bars have every digit, tell NULL from text, and are of one window", () => {
  const keys = [null, "NULL", ""];
  const values = ["-12345678901234567890123.4567", null, "9007199254740993.0000"];
  const store = holding(new Keyed(), ...keys.map((key, i) => ({ key: `${i}`, values: [key, values[i] ?? null] })));
  expect(listed(totals, store, { view: "bar" })).toEqual([
    '"": 9,007,199,254,740,993.0000',
    "NULL: -12,345,678,901,234,567,890,123.4567",
    '"NULL": NULL',
  ]);
  const windows = holding(new Keyed(), inWindow("gone", "9", 0), inWindow("a", "1", 0), inWindow("a", "2", 60_000));
  expect(listed(windowed, windows, { view: "number" })).toEqual([
    "a · N: 2 so far",
    "The window from 1970-01-01 00:01 UTC.",
  ]);
  expect(listed(windowed, windows, { view: "number", windows: "closed" }).slice(0, 2)).toEqual(["a: 1", "gone: 9"]);
});

test("an axis holds its values, with ticks that differ, at any magnitude", () => {
  expect(scaleOf([550, 4654], false, 6).labels).toEqual(["0", "1,000", "2,000", "3,000", "4,000", "5,000"]);
  expect(scaleOf([1, 2], true, 6).labels).toEqual(["0", "1", "2"]);
  expect(scaleOf([20.11, 20.3], false, 6).labels).toEqual(["20.1", "20.15", "20.2", "20.25", "20.3"]);
  for (const values of [
    [0],
    [-3],
    [2 ** 62, 2 ** 62 + 1024],
    [-1.7e308, 1.7e308],
    [5e-324],
    [1e-9, 3e-9],
    [1e7 + 0.01, 1e7 + 0.02],
  ]) {
    const scale = scaleOf(values, false, 6);
    expect(new Set(scale.labels).size, `${values}`).toBe(scale.length + 1);
    expect(scale.length).toBeLessThan(9);
    for (const value of values) expect(Math.abs(scale.placeOf(value) / scale.length - 0.5)).toBeLessThanOrEqual(0.5);
  }
});

test("a series keeps its colour while others come and go", () => {
  const slots = new Slots();
  expect(slots.assign(["b", "c", "d"])).toEqual([0, 1, 2]);
  expect(slots.assign(["a", "b", "d", "e"])).toEqual([1, 0, 2, 3]);
});
