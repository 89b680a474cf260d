// A scene's axes, as uPlot takes them. Each reads the scene afresh, so that a plot outlives its rows.
import uPlot from "uplot";
import { zone } from "../zone";
import { widest } from "./canvas";
import { smallestGap } from "./marks";
import type { Scale } from "./scale";
import type { Scene } from "./scene";
import { withUnit } from "./spell";

const [second, minute, hour, day] = [1000, 60_000, 3_600_000, 86_400_000];

/** The steps between ticks. uPlot takes 30 days for a month and 365 for a year, and keeps to the calendar. */
const steps = [
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500],
  ...[second, minute].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((n) => n * unit)),
  ...[1, 2, 3, 6, 12].map((n) => n * hour),
  ...[1, 2, 7, 15, 30, 90, 180].map((n) => n * day),
  ...[1, 2, 5, 10, 25, 50, 100, 1000].map((n) => n * 365 * day),
];

export function axesOf(now: () => Scene): Pick<uPlot.Options, "axes" | "scales" | "tzDate" | "ms"> {
  const { theme, x, spec } = now();
  const isDate = spec.x?.type === "DATE";
  const px = (length: number) => Math.round(length * theme.scale);
  const look = { font: theme.font(px(11)), stroke: theme.tick, ticks: { show: false } };
  const time: uPlot.Axis = {
    space: (_plot, _axis, min, max) => px(max - min < 10 * second ? 110 : 84),
    incrs: steps.filter((step) => !isDate || step >= day),
    values: (_plot, ticks, _axis, _space, step) => ticks.map((tick) => spellTick(tick, step, isDate)),
  };
  return {
    ms: 1,
    // A DATE is the same day in every zone.
    tzDate: (instant) => uPlot.tzDate(new Date(instant), isDate ? "UTC" : zone.name),
    scales: { x: { time: !x, range: () => rangeOf(now()) }, y: { range: () => [0, now().y.length] } },
    axes: [
      {
        ...look,
        ...(x ? ticksOf(() => now().x as Scale) : time),
        size: px(28),
        gap: px(4),
        grid: { show: false },
        ticks: { size: 4, width: 1, stroke: theme.axis },
        border: { show: true, width: 1, stroke: theme.axis },
      },
      {
        ...look,
        ...ticksOf(() => now().y),
        values: () => yLabelsOf(now()),
        size: () => Math.max(px(52), widest(yLabelsOf(now()), look.font) + px(22)),
        gap: px(10),
        grid: { width: 1, stroke: theme.rule },
      },
    ],
  };
}

function ticksOf(scale: () => Scale): uPlot.Axis {
  return { space: 1, incrs: [1], splits: () => scale().ticks, values: () => scale().labels };
}

function yLabelsOf({ y, spec }: Scene): string[] {
  return y.labels.map((label) => withUnit(label, spec.y[0]?.format?.unit));
}

/** Bars need room on both sides, and so does a lone point. */
function rangeOf({ x, xs, spec, range }: Scene): [number, number] {
  if (x) return [0, x.length];
  const gap = smallestGap(xs);
  const lone = spec.x?.type === "DATE" ? day : minute;
  const margin = gap === undefined ? lone : spec.view === "bar" ? gap / 2 : 0;
  return [Math.min((xs[0] ?? 0) - margin, ...(range ?? [])), Math.max((xs.at(-1) ?? 0) + margin, ...(range ?? []))];
}

/** Shows the parts of a time in which ticks differ, and the date at midnight. */
function spellTick(instant: number, step: number, isDate: boolean): string {
  const text = (isDate ? new Date(instant).toJSON() : zone.format(instant)) ?? "";
  if (step >= day || text.endsWith(" 00:00:00.000")) return text.slice(0, 10);
  return text.slice(11, step < second ? 23 : step < minute ? 19 : 16);
}
