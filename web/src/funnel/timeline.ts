import { type Child, h, icon } from "../dom";
import { counted, duration } from "../format";
import type { TimeWindow, Windows } from "./report";
import { moment } from "./words";

/** The shares of the width that are kept for the labels before stream time and after the close. */
const [before, after] = [0.26, 0.26];
/** Two ticks that are closer than this share would collide. */
const tickGap = 0.16;

/** Draws the windows of EMIT FINAL against stream time and the clock. */
export function timeline({ open, closed = [], sessions, streamTime }: Windows, now: number): HTMLElement {
  const [next] = open;
  const reach = next.closesAt - next.start;
  const recent = closed.filter((one) => one.start >= next.start - 2 * reach && !open.some(sameAs(one)));
  const windows = [...recent, ...open].sort((a, b) => a.start - b.start);
  const share = scale(windows, streamTime, next.closesAt);
  const at = (element: HTMLElement, from: number, to?: number) => {
    element.style.left = `${100 * share(from)}%`;
    if (to !== undefined) element.style.width = `${100 * (share(to) - share(from))}%`;
    return element;
  };

  const lanes: { element: HTMLElement; end: number }[] = [];
  for (const one of windows) {
    const lane = lanes.find(({ end }) => end <= one.start) ?? { element: h("div", "lane"), end: 0 };
    if (!lanes.includes(lane)) lanes.push(lane);
    lane.end = one === next ? one.closesAt : one.end;
    lane.element.append(at(box(one, recent.includes(one)), one.start, one.end));
    if (one === next && one.closesAt > one.end) {
      const wait = h("span", "meta", `${duration(one.closesAt - one.end)} ${sessions ? "gap and grace" : "grace"}`);
      lane.element.append(at(h("div", "grace", windows.at(-1) === next && wait), one.end, one.closesAt));
    }
  }

  const axis = h("div", "axis meta");
  let last = -1;
  for (const time of windows.flatMap(({ start, end }) => [start, end]).sort((a, b) => a - b)) {
    if (share(time) - last < tickGap) continue;
    last = share(time);
    const edge = last < tickGap / 2 ? "first" : last > 1 - tickGap / 2 ? "last" : "";
    axis.append(at(h("span", edge, timeOfDay(time)), time));
  }
  const mark = (kind: string, label: string, time: number) =>
    at(h("div", `mark ${kind}`, h("span", "", `${label} `, h("b", "", timeOfDay(time)))), time);
  const clock = Math.floor(now / 1000) * 1000;
  const [early, late] = [share(clock) < 0, share(clock) > 1];
  const reading = `Clock ${moment(clock)}`;
  const chart = h(
    "div",
    "funnel-timeline",
    ...lanes.map((lane) => lane.element),
    axis,
    mark("stream", "Stream time", streamTime),
    mark("closes", "Closes at", next.closesAt),
    early || late
      ? h("div", `meta away ${late ? "late" : ""}`, late ? `${reading} →` : `← ${reading}`)
      : at(h("div", "mark clock meta", h("span", share(clock) < 0.5 ? "" : "late", reading)), clock),
  );
  return Object.assign(chart, { role: "group", ariaLabel: "Window timeline" });
}

function sameAs({ start, end }: TimeWindow): (other: TimeWindow) => boolean {
  return (other) => other.start === start && other.end === end;
}

/** Returns where a time falls, as a share of the width. */
function scale(windows: TimeWindow[], streamTime: number, closesAt: number): (time: number) => number {
  let from = Math.min(streamTime, ...windows.map(({ start }) => start));
  let to = Math.max(closesAt, ...windows.map(({ end }) => end));
  // Each margin shrinks the other, and a second round makes up for nearly all of that.
  for (const _ of [1, 2]) {
    from = Math.min(from, (streamTime - before * to) / (1 - before));
    to = Math.max(to, from + (closesAt - from) / (1 - after));
  }
  return (time) => (time - from) / (to - from);
}

function box({ taken, emitted }: TimeWindow, closed: boolean): HTMLElement {
  const text = closed
    ? `Closed · ${counted(emitted, "row")} emitted`
    : taken
      ? `Open · ${counted(taken, "row")} held`
      : "Open";
  const parts: Child[] = [closed && icon("check"), h("span", "clip", text)];
  return Object.assign(h("div", `row window ${closed ? "closed" : "open"}`, ...parts), { title: text });
}

function timeOfDay(epochMs: number): string {
  return moment(epochMs).replace(/^.* /, "");
}
