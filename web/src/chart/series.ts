// Shapes rows into series along an axis, for lines, areas and bars over time.
import { count, counted } from "../format";
import type { StoredRow } from "../grid/store";
import { type Field, placeOf, valueIn } from "./fields";
import { byName, coveredNote, identityOf, keepLater, labelOf, type Point, pointOf, type Sample } from "./sample";
import type { Spec } from "./spec";

/** More labels than this do not fit beside a plot, and more bars than that are too thin to see. */
export const maxSeries = 12;
export const maxTimeBars = 240;

export interface Series {
  /** It stays the same as rows come and go. */
  id: string;
  name: string;
  /** One for each of the plot's xs, or undefined where the series has no row. */
  points: (Point | undefined)[];
}

export interface Plotted {
  /** Ascending. */
  xs: number[];
  series: Series[];
  notes: string[];
}

/** The rows of one series, by their x. */
type Group = Map<number, StoredRow>;

/** labelRoom is how many series can be named, if that is fewer than a plot ever has. */
export function seriesOf(sample: Sample, spec: Spec, labelRoom = maxSeries): Plotted {
  const most = Math.max(1, Math.min(labelRoom, maxSeries));
  const notes = [...sample.notes];
  const groups = [...groupRows(sample, spec, notes)];
  const all = groups.flatMap(([id, rows]) =>
    spec.y.map((y) => ({ id: `${id}${y.at}`, rows, y, peak: peakOf(rows, y) })),
  );
  if (all.length > most) notes.push(`The ${most} of ${count(all.length)} series that reach furthest are shown.`);
  const kept = all.sort((a, b) => b.peak - a.peak).slice(0, most);

  let xs = [...new Set(kept.flatMap(({ rows }) => [...rows.keys()]))].sort((a, b) => a - b);
  const room = Math.floor(maxTimeBars / kept.length);
  if (spec.view === "bar" && xs.length > room) {
    notes.push(`Bars are shown for the newest ${room} of ${count(xs.length)} times. A line shows them all.`);
    xs = xs.slice(-room);
  }
  const series = kept.map(({ id, rows, y }) => ({
    id,
    name: labelOf(rows.values().next().value as StoredRow, spec.series, y, spec.y.length > 1),
    points: xs.map((x) => rows.get(x)).map((row) => row && pointOf(row, y, sample.windows)),
  }));
  series.sort((a, b) => byName(a.name, b.name));
  return { xs, series, notes: [...notes, ...caveats(series, spec)] };
}

function groupRows({ rows, evicted }: Sample, spec: Spec, notes: string[]): Map<string, Group> {
  const groups = new Map<string, Group>();
  let [unplaced, covered] = [0, 0];
  for (const [i, row] of rows.entries()) {
    const x = spec.x ? placeOf(spec.x, valueIn(row, spec.x)) : evicted + i + 1;
    if (!Number.isFinite(x)) {
      unplaced++;
      continue;
    }
    const id = identityOf(row, spec.series);
    const group = groups.get(id) ?? new Map();
    groups.set(id, group);
    if (keepLater(group, x, row)) covered++;
  }
  if (unplaced > 0) notes.push(`Left out: ${counted(unplaced, "row")} with no usable ${spec.x?.name}.`);
  if (covered > 0) notes.push(`${coveredNote(covered, "point")} Choose a series that tells them apart, or aggregate.`);
  return groups;
}

function peakOf(rows: Group, y: Field): number {
  let peak = 0;
  for (const row of rows.values()) peak = Math.max(peak, Math.abs(pointOf(row, y).y ?? 0));
  return peak;
}

function caveats(series: Series[], { view }: Spec): string[] {
  const has = (test: (point: Point) => boolean) => series.some(({ points }) => points.some((p) => p && test(p)));
  const windows = [
    has(({ state }) => state === "open") && "is still open",
    has(({ state }) => state === "partial") && "began before the query did",
  ].filter(Boolean);
  return [
    windows.length > 0 && `${view === "bar" ? "Pale" : "Dotted"}: the window ${windows.join(", or ")}.`,
    has(({ y, value }) => y === null && value !== null) && "NaN and infinities are gaps.",
  ].filter((note) => note !== false);
}

/** The position of a series' last point, or -1. */
export function lastOf({ points }: Series): number {
  return points.findLastIndex((point) => point !== undefined);
}
