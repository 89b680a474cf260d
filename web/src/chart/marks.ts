// What a plot has beside uPlot's lines: dots, and bars over time. Lengths are in CSS pixels, before the theme's scale.
import type uPlot from "uplot";
import type { Scene } from "./scene";
import { lastOf, type Series } from "./series";
import { colourOf, isDashed } from "./theme";

/** A series with no more points than this gets a dot on each. */
const fewPoints = 12;
const widestBar = 48;

export interface Frame {
  context: CanvasRenderingContext2D;
  /** The position of one of the scene's xs. */
  across(index: number): number;
  /** The position of a place on the x axis, or of its nearer end. */
  along(place: number): number;
  /** The position of a place on the y axis. */
  down(place: number): number;
}

export function frameOf(plot: uPlot, { places }: Scene, ratio: number): Frame {
  const { left, width } = plot.bbox;
  return {
    context: plot.ctx,
    along: (place) => Math.max(left, Math.min(plot.valToPos(place, "x", true), left + width)) / ratio,
    across: (index) => plot.valToPos(places[index] as number, "x", true) / ratio,
    down: (place) => plot.valToPos(place, "y", true) / ratio,
  };
}

export function drawDots({ context, across, down }: Frame, { series, slots, theme, y }: Scene): void {
  context.lineWidth = 1.5;
  for (const [i, one] of series.entries()) {
    const colour = colourOf(theme, slots[i] as number);
    for (const index of dotted(one)) {
      const point = one.points[index];
      if (!point || point.y === null) continue;
      context.strokeStyle = colour;
      context.fillStyle = point.state ? theme.card : colour;
      context.beginPath();
      context.arc(across(index), down(y.placeOf(point.y)), point.state ? 2.75 : 2.25, 0, 2 * Math.PI);
      context.fill();
      context.stroke();
    }
  }
}

/** The last point, and those that no line would show. */
function dotted(series: Series): number[] {
  const present = series.points.flatMap((point, index) => (point ? index : []));
  if (present.length <= fewPoints) return present;
  const isGap = (i: number) => (series.points[present[i] ?? -1]?.y ?? null) === null;
  return [...present.filter((_, i) => isGap(i - 1) && isGap(i + 1)), lastOf(series)];
}

export function drawBars({ context, across, down }: Frame, { series, slots, theme, y, xs }: Scene): void {
  const room = smallestGap(xs.map((_, index) => across(index))) ?? Number.POSITIVE_INFINITY;
  const width = Math.max(1, Math.min((0.8 * room) / series.length, widestBar));
  const base = down(y.placeOf(0));
  for (const [i, { points }] of series.entries()) {
    const slot = slots[i] as number;
    context.fillStyle = context.strokeStyle = colourOf(theme, slot);
    for (const [index, point] of points.entries()) {
      if (!point || point.y === null) continue;
      // Zero keeps a sliver, which tells it from NULL.
      const height = down(y.placeOf(point.y)) - base || -1;
      context.globalAlpha = (point.state ? 0.4 : 1) * (isDashed(slot) ? 0.7 : 1);
      context.fillRect(across(index) + (i - series.length / 2) * width, base, width > 4 ? width - 1 : width, height);
    }
  }
  context.globalAlpha = 1;
}

export function smallestGap(ascending: number[]): number | undefined {
  const gaps = ascending.slice(1).map((value, i) => value - (ascending[i] as number));
  return gaps.length > 0 ? gaps.reduce((least, gap) => Math.min(least, gap)) : undefined;
}
