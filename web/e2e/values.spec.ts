// How the grid orders, filters and spells values needs no browser.
import { expect, test } from "@playwright/test";
import { Arrangement } from "../src/grid/arrangement";
import { parseFilter } from "../src/grid/filter";
import { toCsv, toJsonLines, toTsv } from "../src/grid/formats";
import { hasMembers, members } from "../src/grid/json";
import { Keyed } from "../src/grid/keyed";
import { difference } from "../src/grid/numbers";
import { Pausable } from "../src/grid/pausable";
import { sorted } from "../src/grid/sort";
import { tableOf } from "../src/grid/table";
import { parts, shown } from "../src/grid/values";
import type { Column, Value } from "../src/live/messages";

const n = { name: "N", type: "BIGINT" };
const t = { name: "T", type: "STRING" };
const rowtime = { name: "ROWTIME", type: "BIGINT", time: true };

test("each type sorts exactly, with NULL last in both directions", () => {
  const ascending: Record<string, string[]> = {
    BIGINT: ["-9223372036854775808", "-9223372036854775807", "9", "10", "9007199254740992", "9007199254740993"],
    "DECIMAL(38, 20)": ["-0.5", "0.10000000000000000001", "0.10000000000000000002", "2.0"],
    DOUBLE: ["-Infinity", "1.0E-5", "2.0", "1.0E10", "Infinity", "NaN"],
    STRING: ["", "10", "9", "B", "a"],
    TIMESTAMP: ["1969-12-31T23:59:59.999", "2024-01-02T03:04:05.678"],
    "": ["topic-9", "topic-10"],
  };
  for (const [type, values] of Object.entries(ascending)) {
    const sort = (given: string[], descending: boolean) =>
      sorted(
        [null, ...given].map((value) => ({ values: [value] })),
        [{ name: "V", type }],
        { position: 0, descending },
      ).map((row) => row.values[0]);
    expect(sort(values.toReversed(), false)).toEqual([...values, null]);
    expect(sort(values, true)).toEqual([...values.toReversed(), null]);
  }
});

test("equal rows keep their order in both directions", () => {
  const rows = ["1a", "2b", "1c", "2d"].map((row) => ({ values: [...row] }));
  const order = (descending: boolean) => sorted(rows, [n, t], { position: 0, descending }).map((row) => row.values[1]);
  expect([order(false).join(""), order(true).join("")]).toEqual(["acbd", "bdac"]);
});

test("a difference keeps every digit", () => {
  expect(difference("9007199254740993", "9007199254740992")).toBe("+1");
  expect(difference("14.7500", "14.7600")).toBe("−0.0100");
  expect([difference("1.0", "1"), difference("NaN", "1")]).toEqual(["", ""]);
});

test("a filter finds what is shown, and compares by type", () => {
  const columns = [n, t, rowtime, { name: "p,q", type: "BOOLEAN" }];
  const rows: Value[][] = [
    ["9007199254740992", "it's (a.b)", "60000", "true"],
    ["9007199254740993", "", "120500", "false"],
    [null, "null", "180000", "true"],
  ];
  const matches = {
    "740993": [1],
    "(A.B": [0],
    "'it''s (' true": [0],
    '""': [1],
    "00:02:00.5": [1],
    "n = 9007199254740993": [1],
    "N<>9007199254740993": [0],
    "n >= 1e15 and t != ''": [0],
    "n = NULL": [2],
    "t = null": [],
    "t = 'null'": [2],
    "rowtime > 1970-01-01 00:02 `p,q` = TRUE": [2],
    "rowtime <= 60000": [0],
  };
  for (const [text, expected] of Object.entries(matches)) {
    const filter = parseFilter(text, columns);
    expect([text, rows.flatMap((values, i) => (filter?.({ values }) ? i : []))]).toEqual([text, expected]);
  }
  expect(parseFilter(" n > ", columns)).toBeUndefined();
  expect(() => parseFilter("n > many", columns)).toThrow("N needs a number");
  expect(() => parseFilter("rowtime > noon", columns)).toThrow("ROWTIME needs a time");
  expect(() => parseFilter("n < NULL", columns)).toThrow("= or !=");
});

test("a time that has no spelling is shown as it came", () => {
  const values = ["-1", "0", "9223372036854775807"].map((value) => shown(rowtime, value));
  expect(values).toEqual(["1969-12-31 23:59:59.999", "1970-01-01 00:00:00", "9223372036854775807"]);
});

test("JSON is walked without rounding a number or tripping on text", () => {
  const json = String.raw` { "a\":,": [1.50, {"b": "]\\"}] , "n":9007199254740993,"e":{ } } `;
  expect([...members(json)]).toEqual([
    { name: 'a":,', json: String.raw`[1.50, {"b": "]\\"}]` },
    { name: "n", json: "9007199254740993" },
    { name: "e", json: "{ }" },
  ]);
  expect(["{ }", "[]", "[[]]", '"[1]"'].map(hasMembers)).toEqual([false, false, true, false]);
  expect([...parts("a😀b", 2)]).toEqual(["a", "😀", "b"]);
});

test("text stays text in a spreadsheet, and numbers stay numbers", () => {
  const columns: Column[] = [{ name: "=D", type: "DOUBLE" }, t];
  const rows = [
    { values: ["-1.5", "-1+1", "hidden"] },
    { values: ["-Infinity", 'a\t"b"'] },
    { values: [null, ""], deleted: true },
  ];
  const table = tableOf(columns, rows, true);
  expect(toCsv(table)).toBe(`'=D,T,_deleted\n-1.5,'-1+1,false\n-Infinity,"a\t""b""",false\n,"",true\n`);
  expect(toTsv({ ...tableOf(columns, rows), unnamed: true })).toBe(`-1.5\t'-1+1\n-Infinity\t"a\t""b"""\n\t""`);
  expect(toJsonLines(table).split("\n")).toEqual([
    '{"=D":-1.5,"T":"-1+1"}',
    String.raw`{"=D":"-Infinity","T":"a\t\"b\""}`,
    '{"=D":null,"T":"","_deleted":true}',
    "",
  ]);
});

test("held rows keep their places through updates, deletes and a pause", () => {
  const store = new Pausable(new Keyed());
  const arrangement = new Arrangement([n], store);
  const after = (hold: boolean, changes: Record<string, Value>) => {
    const rows = Object.entries(changes).map(([key, value]) => ({ key, values: [value], deleted: value === null }));
    store.apply({ rows }, 0);
    arrangement.update(hold);
    return arrangement.rows.map((row) => `${row.key}${row.removed ? " gone" : row.values[0]}`);
  };
  arrangement.sort = { position: 0, descending: false };
  expect(after(false, { a: "2", b: "1" })).toEqual(["b1", "a2"]);
  expect(after(true, { c: "3" })).toEqual(["b1", "a2", "c3"]);
  expect(after(true, { b: "9", a: null, d: "0" })).toEqual(["b9", "a gone", "c3"]);
  expect(arrangement.behind).toEqual({ added: 1 });
  store.pause();
  expect(after(true, { c: "4" })).toEqual(["b9", "a gone", "c3"]);
  store.resume();
  expect(after(true, { a: "5" })).toEqual(["b9", "a5", "c4"]);
  expect(after(false, {})).toEqual(["d0", "c4", "a5", "b9"]);
});
