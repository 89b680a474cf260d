import { zone } from "../zone";
import { isInstant } from "./fields";
import { figureOf } from "./sample";
import { Scale, scaleOf } from "./scale";
import { lastOf, type Plotted } from "./series";
import type { Spec } from "./spec";
import { exactly, moment, namesOf } from "./spell";
import type { Theme } from "./theme";

export const plotHeight = 232;

export type Stretch = [from: number, to: number];

/** How a plot is drawn, whatever its rows. */
export interface Look {
  theme: Theme;
  width: number;
  height?: number;
  /** Each series' slot among the colours. */
  slots: number[];
  /** On an axis of time: what it covers at least, and when rows may have been missed. */
  range?: Stretch;
  gaps?: Stretch[];
  /** The series are named somewhere else, since there is no room beside them. */
  unlabelled?: boolean;
  /** Values that get a line across, if the axis reaches them. */
  limits?: number[];
}

/** All that one drawing of a plot needs. */
export interface Scene extends Plotted, Look {
  spec: Spec;
  height: number;
  y: Scale;
  /** Absent on an axis of time, where a place is an instant. */
  x?: Scale;
  /** The places of the xs. */
  places: number[];
}

export function sceneOf(plotted: Plotted, spec: Spec, look: Look): Scene {
  const { xs, series } = plotted;
  const values = series.flatMap(({ points }) => points.flatMap((point) => point?.y ?? []));
  const { width, height = plotHeight, theme } = look;
  const ticks = Math.max(2, Math.floor(width / theme.scale / 140));
  const x =
    spec.x && isInstant(spec.x) ? undefined : new Scale(xs[0] ?? 0, xs.at(-1) ?? 0, ticks, xs.every(Number.isInteger));
  const places = x ? xs.map((value) => x.placeOf(value)) : xs;
  // Each new window starts near zero, so an axis that left zero out would jump back and forth.
  const fromZero = spec.view !== "line" || series.some(({ points }) => points.some((point) => point?.state));
  const y = scaleOf(values, fromZero, Math.max(2, Math.min(6, Math.round(height / theme.scale / 40))));
  return { ...plotted, ...look, height, spec, x, places, y };
}

/** Names one of the xs in full. */
export function spellX({ spec, xs }: Scene, index: number): string {
  const x = xs[index] as number;
  if (!spec.x) return `Row ${exactly(String(x))}`;
  if (spec.x.type === "DATE") return new Date(x).toISOString().replace(/T.*/, "");
  return isInstant(spec.x) ? `${moment(x)} ${zone.name}` : `${spec.x.name} ${exactly(String(x))}`;
}

/** Says in words what a plot shows. */
export function describe(scene: Scene): string {
  const { xs, series } = scene;
  const lasts = series.flatMap((one) => {
    const point = one.points[lastOf(one)];
    return point ? `${one.name}: ${figureOf(point)}` : [];
  });
  const span = xs.length > 1 ? `From ${spellX(scene, 0)} to` : "At";
  return `${titleOf(scene.spec)}. ${span} ${spellX(scene, xs.length - 1)}. Last values: ${lasts.join("; ")}.`;
}

export function titleOf({ view, x, y, series }: Spec): string {
  const kind = { line: "Line chart", area: "Area chart", bar: "Bar chart", number: "Numbers" }[view];
  const each = series.length > 0 ? `, for each ${namesOf(series)}` : "";
  return `${kind} of ${namesOf(y)}${x ? ` by ${x.name}` : ""}${each}`;
}
