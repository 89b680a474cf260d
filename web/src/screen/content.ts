// What a panel has to draw, worked out from its channel and its attributes.
import { type Field, fieldsOf, isInstant, placeOf, valueIn } from "../chart/fields";
import { latestRows } from "../chart/items";
import { labelOf, type Sample, sampleFrom } from "../chart/sample";
import type { Stretch } from "../chart/scene";
import { type Problem, readSpec, type Spec, viewNamed } from "../chart/spec";
import { type Windows, windowsOf } from "../chart/windows";
import type { StoredRow } from "../grid/store";
import type { Header } from "../live/messages";
import type { Attrs } from "../results/host";
import type { HeldRow } from "../watch/mirror";
import type { Channel } from "./channel";
import { type Limit, limitPassed } from "./limits";
import type { Settings } from "./settings";

/** Rows of a window can still come this long after its end: ksqlDB holds updates back for two seconds. */
const stragglersMs = 10_000;

export interface Content {
  header: Header;
  /** A panel of rows has that of a big number, which says what its unit and limits are for. */
  spec: Spec;
  showsRows: boolean;
  problem?: Problem;
  /** Those in the range, oldest first. The sample leaves out deletes and, if so asked, windows that are not closed. */
  rows: HeldRow[];
  sample: Sample;
  /** Where a row is in time. A row of a table without windows is always the present one, and has no such place. */
  timeOf?(row: StoredRow): number;
  range?: Stretch;
  /** When it heard nothing, and of those the times whose rows are missed for good. */
  outages: Stretch[];
  gaps: Stretch[];
  limits: Limit[];
  breach?: Breach;
}

/** The worst limit that a present value is past, and which values are. */
export interface Breach {
  limit: Limit;
  field: Field;
  labels: string[];
}

export function contentOf(channel: Channel, attrs: Attrs, settings: Settings, now: number): Content | undefined {
  if (!channel.shown) return undefined;
  const { header } = channel.shown.start;
  const showsRows = !viewNamed(attrs.view);
  const read = readSpec(header, showsRows ? { ...attrs, view: "number", series: "" } : attrs);
  const closedOnly = read.spec.closedOnly || (!showsRows && read.spec.view === "number" && !attrs.windows);
  const spec = { ...read.spec, closedOnly };
  const needsNumbers = !showsRows || attrs.y || settings.limits.length > 0;

  const asOf = channel.lostAt ?? now; // Old values do not slide out of sight.
  const all = channel.rows();
  const windows = windowsIn(channel, header, all, asOf);
  const timeOf = timesIn(header, spec, windows);
  const range: Stretch | undefined = settings.rangeMs ? [asOf - settings.rangeMs, asOf] : undefined;
  const lastsUntil = windows?.endOf ?? timeOf;
  const rows = range && lastsUntil ? all.filter((row) => !(lastsUntil(row) < range[0])) : all;
  const oldest = range?.[0] ?? (timeOf && rows.reduce((least, row) => Math.min(least, timeOf(row)), asOf)) ?? 0;
  return {
    header,
    spec,
    showsRows,
    problem: needsNumbers ? read.problem : undefined,
    rows,
    sample: { ...sampleFrom(rows, windows, closedOnly), evicted: channel.shown.evicted },
    timeOf,
    range,
    outages: channel.gaps.map(({ from, to }) => [from, to]),
    gaps: channel.gaps.filter(({ filled, to }) => !filled && to > oldest).map(({ from, to }) => [from, to]),
    limits: settings.limits,
    // What a query passes through on its way from the past is no cause for alarm.
    breach: channel.whole ? breachIn(header, sampleFrom(rows, windows, true), spec, settings.limits) : undefined,
  };
}

/** With no later record to close it, the last window is over once the clock has passed it and nothing is on its way. */
function windowsIn(channel: Channel, header: Header, rows: HeldRow[], asOf: number): Windows | undefined {
  const drained = channel.whole && !channel.status.behind && asOf - channel.lastAt > stragglersMs;
  const present = rows.filter(({ deleted }) => !deleted);
  const windows = windowsOf(header, present, drained ? asOf - stragglersMs : undefined);
  return (
    windows && {
      ...windows,
      stateOf: (row) => (channel.earlier.has(row as HeldRow) ? undefined : windows.stateOf(row)),
    }
  );
}

function timesIn(header: Header, { x }: Spec, windows?: Windows): Content["timeOf"] {
  if (windows) return windows.startOf;
  const column = header.view === "list" && !x ? fieldsOf(header).find(({ time }) => time) : x;
  if (column && isInstant(column)) return (row) => placeOf(column, valueIn(row, column));
  return header.view === "feed" || header.view === "changes" ? (row) => (row as HeldRow).time ?? 0 : undefined;
}

/** Only closed windows count, or a lower limit would be passed at the start of each. */
function breachIn(header: Header, closed: Sample, spec: Spec, limits: Limit[]): Breach | undefined {
  if (limits.length === 0) return undefined;
  const x = spec.x && !isInstant(spec.x) ? spec.x : undefined;
  const overTime = closed.windows || header.view === "feed" || (spec.x && !x);
  const present = overTime ? latestRows(closed, { ...spec, x }, []) : closed.rows;
  const by = x ? [x, ...spec.series] : spec.series;
  for (const limit of limits) {
    for (const field of spec.y) {
      const past = present.filter((row) => limitPassed([limit], valueIn(row, field)));
      const named = present.length > 1 || spec.y.length > 1;
      const labels = named ? past.map((row) => labelOf(row, by, field, spec.y.length > 1)) : [];
      if (past.length > 0) return { limit, field, labels };
    }
  }
  return undefined;
}
