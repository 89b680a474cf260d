// What a panel has to draw, worked out from its channel and its attributes.
import { fieldsOf, isInstant, placeOf, valueIn } from "../chart/fields";
import { isItemized } from "../chart/items";
import { type Point, type Sample, sampleFrom } from "../chart/sample";
import type { Stretch } from "../chart/scene";
import { candidates, type Problem, readSpec, type Spec, viewNamed } from "../chart/spec";
import { isIdentifier } from "../chart/suggest";
import type { Header } from "../live/messages";
import type { Attrs } from "../results/host";
import type { HeldRow } from "../watch/mirror";
import type { Channel } from "./channel";
import { type Limit, limitPassed } from "./limits";
import { type Breach, breachIn, type History, newestOf } from "./present";
import type { Settings } from "./settings";

/** Its rows are those in the range, oldest first. */
export interface Content extends History {
  rows: HeldRow[];
  header: Header;
  /** A panel of rows has that of a big number, which says what its unit and limits are for. */
  spec: Spec;
  showsRows: boolean;
  problem?: Problem;
  /** What a chart draws: no deletes, and as a rule only closed windows. */
  sample: Sample;
  range?: Stretch;
  /** When it heard nothing, and of those the times whose rows are missed for good. */
  outages: Stretch[];
  gaps: Stretch[];
  limits: Limit[];
  breach?: Breach;
  /** The channel has let go of rows that belong to the present values, or only of some that are drawn before them. */
  lacks?: "present" | "past";
}

export function contentOf(channel: Channel, attrs: Attrs, settings: Settings, now: number): Content | undefined {
  if (!channel.shown) return undefined;
  const { header } = channel.shown.start;
  const showsRows = !viewNamed(attrs.view);
  const { spec, problem } = showsRows ? specOfRows(header, attrs) : readSpec(header, attrs);

  const asOf = channel.lostAt ?? now; // Old values do not slide out of sight.
  const all = channel.rows();
  const windows = channel.windowsOf(all, now);
  const timeOf = windows?.startOf ?? timesIn(header, spec);
  const range: Stretch | undefined = settings.rangeMs ? [asOf - settings.rangeMs, asOf] : undefined;
  const lastsUntil = windows?.endOf ?? timeOf;
  const rows = range && lastsUntil ? all.filter((row) => !(lastsUntil(row) < range[0])) : all;
  const oldest = range?.[0] ?? (timeOf && rows.reduce((least, row) => Math.min(least, timeOf(row)), asOf)) ?? 0;

  const closed = sampleFrom(rows, windows, true);
  // Until a window has closed, a chart shows the open one rather than nothing. A big number never does.
  spec.closedOnly ||= !showsRows && !attrs.windows && (closed.rows.length > 0 || spec.view === "number");
  const judged = { rows: closed.rows, windows, timeOf };
  const content: Content = {
    header,
    spec,
    showsRows,
    rows,
    windows,
    timeOf,
    range,
    limits: settings.limits,
    problem: !showsRows || attrs.y || settings.limits.length > 0 ? problem : undefined,
    sample: { ...(spec.closedOnly ? closed : sampleFrom(rows, windows, false)), evicted: channel.shown.evicted },
    outages: channel.gaps.map(({ from, to }) => [from, to]),
    gaps: channel.gaps.filter(({ filled, to }) => !filled && to > oldest).map(({ from, to }) => [from, to]),
    // What a query passes through on its way from the past is no cause for alarm.
    breach: channel.whole ? breachIn(judged, spec, settings.limits) : undefined,
  };
  if (channel.shown.evicted > 0) content.lacks = lacking(content, judged, all[0]?.time ?? 0, Boolean(attrs.sort));
  return content;
}

/** Unless the fence names some, the unit and the limits are for every column that measures something. */
function specOfRows(header: Header, attrs: Attrs): ReturnType<typeof readSpec> {
  const read = readSpec(header, { ...attrs, view: "number", series: "" });
  const measures = candidates(fieldsOf(header), "number", "y").filter((field) => !field.key && !isIdentifier(field));
  if (!attrs.y && measures.length > 0)
    read.spec.y = measures.map((field) => ({ ...field, format: read.spec.y[0]?.format }));
  return read;
}

export function isFeed({ view }: Header): boolean {
  return view === "feed" || view === "changes";
}

function timesIn(header: Header, { x }: Spec): Content["timeOf"] {
  const column = header.view === "list" && !x ? fieldsOf(header).find(({ time }) => time) : x;
  if (column && isInstant(column)) return (row) => placeOf(column, valueIn(row, column));
  return isFeed(header) ? (row) => (row as HeldRow).time ?? 0 : undefined;
}

/** Rows go in the order that they last changed, so all since the time of the first that is kept are there. */
function lacking(content: Content, judged: History, keptSince: number, sorted: boolean): Content["lacks"] {
  const { header, spec, windows, showsRows, range } = content;
  const [present] = newestOf(judged.rows.length > 0 ? judged : content, spec);
  if (windows ? present && windows.startOf(present) <= keptSince : header.view === "keyed") return "present";
  const looksBack = showsRows ? sorted : !isItemized(spec);
  return looksBack && (!range || range[0] < keptSince) ? "past" : undefined;
}

/** The sample of the values that big numbers and bars show. */
export function newestSample({ sample, windows, timeOf, spec }: Content): Sample {
  const rows = spec.series.some(isInstant) ? sample.rows : newestOf({ rows: sample.rows, windows, timeOf }, spec);
  return { ...sample, rows, windows: windows && { ...windows, regular: false } };
}

/** How to mark a number or a bar. Only what the panel's alarm is about is marked. */
export function levelOf({ breach, limits }: Content, { state, value }: Point): string {
  return (breach && !breach.absent && !state && limitPassed(limits, value)?.level) || "";
}
