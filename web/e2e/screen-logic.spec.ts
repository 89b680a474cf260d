// What a screen shows is worked out with no browser.
import { expect, test } from "@playwright/test";
import { briefly } from "../src/chart/spell";
import type { Header } from "../src/live/messages";
import type { Attrs } from "../src/results/host";
import { valueAlarm } from "../src/screen/alarm";
import { Channel } from "../src/screen/channel";
import { contentOf } from "../src/screen/content";
import { attrsOf, type Box, columns, layOut, moved, nudged, overlap, resized } from "../src/screen/layout";
import { limitPassed, limitsIn } from "../src/screen/limits";
import { Rest, restAfterDrawing } from "../src/screen/rest";
import { readSettings } from "../src/screen/settings";
import { standingOf } from "../src/screen/standing";
import { Clock } from "../src/watch/clock";
import type { SharedRow, Status } from "../src/watch/messages";

const spell = (boxes: Box[]) => boxes.map(({ col, row, width, height }) => `${col},${row} ${width}×${height}`);

test("panels with no place fill their rows", () => {
  const parts: Attrs[] = [{ view: "number" }, { view: "number" }, { width: "9" }, {}, { width: "x", height: "99" }];
  expect(spell(layOut(parts.map((attrs) => ({ attrs }))))).toEqual([
    "0,0 6×2",
    "6,0 6×2",
    "0,2 9×4",
    "0,6 12×4",
    "0,10 12×24",
  ]);
});

test("whatever is done, panels never overlap, and the file gives the layout back", () => {
  let seed = 7;
  const random = (n: number) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % n;
  };
  for (let round = 0; round < 100; round++) {
    const attrs = () =>
      Object.fromEntries(
        ["col", "row", "width", "height"].flatMap((name) => (random(2) ? [[name, `${random(15)}`]] : [])),
      );
    let boxes = layOut(Array.from({ length: 1 + random(8) }, () => ({ attrs: attrs() })));
    for (let step = 0; step < 10; step++) {
      const which = random(boxes.length);
      boxes = [
        () => moved(boxes, which, { ...(boxes[which] as Box), col: random(20) - 4, row: random(30) - 4 }),
        () => resized(boxes, which, random(16), random(8)),
        () => nudged(boxes, which, random(3) - 1, random(3) - 1),
      ][random(3)]?.() as Box[];
      const faults = boxes.filter(
        (a) => a.col < 0 || a.col + a.width > columns || boxes.some((b) => a !== b && overlap(a, b)),
      );
      expect(faults).toEqual([]);
    }
    expect(layOut(boxes.map((box) => ({ attrs: attrsOf(box) })))).toEqual(boxes);
  }
});

test("limits and decimals go by every digit", () => {
  const limits = limitsIn(" < -1.5, >=9007199254740993", "alert") ?? [];
  const passed = ["9007199254740992", "9007199254740993", "-1.5", "-1.51", "NaN", null].map(
    (v) => limitPassed(limits, v)?.bound,
  );
  expect(passed).toEqual([undefined, "9007199254740993", undefined, "-1.5", undefined, undefined]);
  for (const text of ["150", ">1,000", "=>5", ">"]) expect(limitsIn(text, "alert")).toBeUndefined();

  const written = (value: string, unit?: string, decimals?: number) =>
    briefly({ name: "N", type: "DECIMAL", at: 0, format: { unit, decimals } }, value);
  expect([
    written("12345678901234567890.125", "€", 2),
    written("-0.004", "%", 2),
    written("-5", "$"),
    written("NaN", "ms", 1),
  ]).toEqual(["€12,345,678,901,234,567,890.13", "0.00%", "-$5", "NaN"]);
});

const bound = (name: string) => ({ name, type: "BIGINT", key: true, hidden: true, time: true });
const windowed: Header = {
  view: "keyed",
  columns: [{ name: "N", type: "BIGINT" }, bound("WINDOWSTART"), bound("WINDOWEND")],
};
const minute = 60_000;
const window = (at: number, n: number): SharedRow => ({
  n: at + 1,
  key: `${at}`,
  values: [`${n}`, `${at * minute}`, `${(at + 1) * minute}`],
});

function read(
  channel: Channel,
  header: Header,
  since: number,
  rows: SharedRow[],
  phase: Status["phase"] = "live",
): Channel {
  channel.receive({ channel: "c", start: { reading: `${since}`, header, since }, rows, lastAt: since }, since);
  channel.receive({ channel: "c", status: { phase } }, since);
  return channel;
}

function closed(channel: Channel, now: number, attrs: Attrs = {}) {
  const all = { view: "number", ...attrs };
  return contentOf(channel, all, readSettings(all), now)?.sample.rows.map(({ values }) => values[0]);
}

test("the clock closes the last window only when nothing more can come", () => {
  const rows = [window(0, 5), window(1, 6)];
  const channel = read(new Channel(), windowed, 1.9 * minute, rows);
  expect([closed(channel, 2.1 * minute), closed(channel, 2.2 * minute)]).toEqual([["5"], ["5", "6"]]);
  expect(closed(channel, 4.5 * minute, { range: "3m" })).toEqual(["6"]);
  channel.receive({ channel: "c", status: { phase: "live", behind: { cause: "It is paused" } } }, 0);
  expect(closed(channel, 9 * minute)).toEqual(["5"]);
  channel.receive({ channel: "c", status: { phase: "lost", lostAt: 1.95 * minute } }, 0);
  expect(closed(channel, 9 * minute)).toEqual(["5"]);
  expect(closed(read(new Channel(), { ...windowed, final: true }, minute, rows), minute)).toEqual(["5", "6"]);
});

const keyed: Header = { ...windowed, columns: [...windowed.columns, { name: "K", type: "STRING", key: true }] };

function of(key: string, at: number, n: number, length = 1): SharedRow {
  const [start, end] = [at * minute, (at + length) * minute];
  return { n: 0, key: `${key}${at}`, time: start, values: [`${n}`, `${start}`, `${end}`, key] };
}

function alarm(channel: Channel, now: number, attrs: Attrs): string | undefined {
  const all = { view: "number", ...attrs };
  const content = contentOf(channel, all, readSettings(all), now);
  return content && valueAlarm(content, undefined, now)?.words;
}

test("a record from the future closes no window, unless the whole stream is ahead", () => {
  const rows = [of("a", 0, 10), of("a", 1, 10), of("a", 2, 4), of("stray", 60, 1)];
  expect(closed(read(new Channel(), keyed, 2.5 * minute, rows), 2.5 * minute)).toEqual(["10", "10"]);
  expect(closed(read(new Channel(), keyed, 0, [of("a", 60, 10), of("a", 61, 4)]), 0)).toEqual(["10"]);
});

test("a pull query's windows are closed as of its answer, not of the clock", () => {
  const channel = read(new Channel(), { ...keyed, view: "list" }, 1.5 * minute, [of("a", 0, 10), of("a", 1, 3)]);
  channel.receive({ channel: "c", status: { phase: "live", answeredAt: 1.5 * minute } }, 0);
  expect(closed(channel, 9 * minute)).toEqual(["10"]);
});

test("a session is open for as long as its gap", () => {
  const channel = read(new Channel(), { ...keyed, sessionGap: 5 * minute }, 10 * minute, [
    of("a", 0, 7, 1),
    of("a", 10, 1, 0),
  ]);
  expect([closed(channel, 14 * minute), closed(channel, 16 * minute)]).toEqual([["7"], ["7", "1"]]);
  expect([10.1, 14].map((at) => alarm(channel, at * minute, { alert: ">5" }))).toEqual([
    "Over the limit of 5",
    undefined,
  ]);
});

test("limits are for the last window, and a count that has none there is zero", () => {
  const channel = read(new Channel(), keyed, 1.9 * minute, [of("a", 0, 100), of("b", 0, 100), of("a", 1, 200)]);
  expect([2.5, 3.5].map((at) => alarm(channel, at * minute, { alert: ">150" }))).toEqual([
    "Over the limit of 150 (a)",
    undefined,
  ]);
  expect([1.9, 2.5, 3.5].map((at) => alarm(channel, at * minute, { alert: "<10" }))).toEqual([
    undefined,
    "Under the limit of 10 (b: no rows)",
    "Under the limit of 10 (a, b: no rows)",
  ]);
});

test("a window that has lost rows to the channel's limits is not taken for whole", () => {
  const lacks = (rows: SharedRow[]) => {
    const channel = read(new Channel(), keyed, 2.5 * minute, rows);
    channel.receive({ channel: "c", evicted: 1, lastAt: 2.5 * minute }, 0);
    return alarm(channel, 2.5 * minute, { alert: ">100" });
  };
  expect(lacks([of("a", 1, 1), of("a", 2, 1)])).toBe("Not every key can be checked");
  expect(lacks([of("a", 0, 1), of("a", 1, 1), of("a", 2, 1)])).toBeUndefined();
});

test("a feed's value is its newest record's, and a table's limits are for all of its numbers", () => {
  const columns = ["OK", "ERRORS"].map((name) => ({ name, type: "BIGINT" }));
  const rows = [
    { n: 1, time: 900, values: ["5", "500"] },
    { n: 2, time: 100, values: ["999", "0"] },
  ];
  const channel = read(new Channel(), { view: "feed", columns }, 1000, rows);
  expect(alarm(channel, 1000, { alert: ">100" })).toBeUndefined();
  expect(alarm(channel, 1000, { view: "", alert: ">100" })).toBe("Over the limit of 100 (ERRORS)");
});

test("old values stay until the query has read again to the present", () => {
  const header = { ...windowed, from: "earliest" };
  const channel = read(new Channel(), header, 3 * minute, [window(0, 5), window(1, 6), window(2, 1)]);
  channel.lose(3 * minute);
  read(channel, header, 4 * minute, [window(0, 2), window(1, 1)], "catching-up");
  expect(closed(channel, 4 * minute)).toEqual(["5", "6"]);
  expect(standingOf({}, channel, { now: 4 * minute, delay: 0 })).toMatchObject({
    state: "catchingUp",
    old: true,
    ageMs: minute,
  });
  channel.receive({ channel: "c", rows: [window(2, 7), window(3, 1)], lastAt: 4 * minute }, 0);
  channel.receive({ channel: "c", status: { phase: "live" } }, 4 * minute);
  expect(closed(channel, 4 * minute)).toEqual(["2", "1", "7"]);
  expect(standingOf({}, channel, { now: 4 * minute, delay: 8000 })).toMatchObject({ state: "behind", ageMs: 8000 });
});

test("rows that never reached the present are not given as of a time", () => {
  const sentenceAfter = (phase: Status["phase"]) => {
    const channel = read(new Channel(), { ...windowed, from: "earliest" }, minute, [window(0, 5)], phase);
    channel.lose(minute);
    return standingOf({}, channel, { now: 2 * minute, delay: 0 }).sentence;
  };
  expect(sentenceAfter("live")).toMatch(/^As of /);
  expect(sentenceAfter("catching-up")).toBe("It had not caught up.");
});

test("from now, the windows that had closed outlast a gap, and no partial one is a number", () => {
  const fromNow = (countsSince: number) => ({ ...windowed, from: "latest", countsSince });
  const channel = read(new Channel(), fromNow(0.5 * minute), 0.5 * minute, [window(0, 1), window(1, 6), window(2, 2)]);
  channel.lose(2.5 * minute);
  read(channel, fromNow(4.5 * minute), 4.5 * minute, [window(4, 3), window(5, 7), window(6, 1)]);
  expect(closed(channel, 6.5 * minute)).toEqual(["6", "7"]);
  expect(channel.gaps).toEqual([{ from: 2.5 * minute, to: 4.5 * minute, filled: false }]);
  channel.lose(8 * minute); // By then the clock has closed the last.
  expect(closed(read(channel, fromNow(9 * minute), 9 * minute, []), 9 * minute)).toEqual(["6", "7", "1"]);
});

test("the clock tells late messages from a display that is set wrong, or drifts", () => {
  const clock = new Clock();
  for (let at = 0; at < 30 * 86_400_000; at += minute) clock.hear(5e9 + at * 0.9999, at);
  expect(clock.delay).toBe(0);
  clock.reset();
  clock.hear(1000, 50);
  clock.hear(2000, 9050);
  expect(Math.round(clock.delay / 1000)).toBe(8);
});

test("a panel rests after costly drawings, and not after cheap ones or one that was interrupted", () => {
  const drawingsInAMinute = (costOf: (drawing: number) => number) => {
    const rest = new Rest();
    let drawings = 0;
    for (let now = 0; now < 60_000; now += 20)
      if (now >= rest.until) rest.earn(restAfterDrawing(costOf(drawings++)), now);
    return drawings;
  };
  expect(drawingsInAMinute(() => 2)).toBe(3000);
  expect(drawingsInAMinute((drawing) => (drawing % 100 === 0 ? 15 : 2))).toBe(3000);
  expect(20 * drawingsInAMinute(() => 20)).toBeLessThan(0.05 * 60_000);
});
