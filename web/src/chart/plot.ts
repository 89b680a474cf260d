import uPlot from "uplot";
import { zone } from "../zone";
import { axesOf } from "./axes";
import { drawGuides } from "./guides";
import { Labels } from "./labels";
import { drawBars, drawDots, frameOf } from "./marks";
import type { Scene } from "./scene";
import type { Series } from "./series";
import { colourOf, isDashed } from "./theme";

/** Draws scenes on a canvas: lines, areas, or bars over time. */
export class Plot {
  readonly #host: HTMLElement;
  #plot?: uPlot;
  /** uPlot cannot change its options, so a scene that needs others gets a new one. */
  #options = "";
  /** uPlot's callbacks read this. */
  #current!: { scene: Scene; labels: Labels };

  constructor(host: HTMLElement) {
    this.#host = host;
  }

  /** Returns the canvas, which is up to date by then. */
  draw(scene: Scene): HTMLCanvasElement {
    const options = JSON.stringify([scene.spec, scene.slots, scene.theme, zone.name]);
    if (options !== this.#options) this.clear();
    this.#options = options;
    this.#current = { scene, labels: new Labels(scene) };
    const data = dataOf(scene);
    const plot =
      this.#plot ??
      new uPlot(
        optionsOf(() => this.#current),
        data,
        this.#host,
      );
    this.#plot = plot;
    plot.batch(() => {
      plot.setData(data);
      plot.setSize({ width: scene.width, height: scene.height });
    });
    return plot.ctx.canvas;
  }

  /** How far one of the scene's xs is from the host's left edge. */
  offsetOf(index: number): number {
    return this.#plot ? frameOf(this.#plot, this.#current.scene, uPlot.pxRatio).across(index) : 0;
  }

  clear(): void {
    this.#plot?.destroy();
    this.#plot = undefined;
  }
}

function optionsOf(now: () => { scene: Scene; labels: Labels }): uPlot.Options {
  const { scene } = now();
  return {
    ...axesOf(() => now().scene),
    width: scene.width,
    height: scene.height,
    padding: [16 * scene.theme.scale, () => now().labels.width * scene.theme.scale, 0, 0],
    legend: { show: false },
    cursor: { show: false },
    series: [{}, ...scene.slots.flatMap((slot) => strokesOf(() => now().scene, slot))],
    hooks: { draw: [(plot) => finish(plot, now().scene, now().labels)] },
  };
}

/** A series is two of uPlot's: a solid line, and a dotted one to and from the windows that are not settled. */
function strokesOf(now: () => Scene, slot: number): uPlot.Series[] {
  const { theme, spec, slots } = now();
  const stroke = colourOf(theme, slot);
  const dashes = (...lengths: number[]) => lengths.map((length) => length * theme.scale * uPlot.pxRatio);
  const tint = (share: number) => (spec.view === "area" ? stroke.replace(")", `, ${share})`) : undefined);
  const depth = slots.length > 2 ? 0.07 : 0.16;
  const line: uPlot.Series = {
    stroke,
    width: 1.6 * theme.scale,
    pxAlign: 0,
    points: { show: false },
    fillTo: () => now().y.placeOf(0),
  };
  if (spec.view === "bar") line.paths = () => null;
  return [
    { ...line, fill: tint(depth), dash: isDashed(slot) ? dashes(7, 3) : [] },
    { ...line, fill: tint(depth / 2), dash: dashes(1.5, 3) },
  ];
}

function dataOf(scene: Scene): uPlot.AlignedData {
  return [scene.places, ...scene.series.flatMap((series) => linesOf(series, scene))];
}

/** To uPlot, null is a gap, and a line passes over undefined. */
function linesOf({ points }: Series, { y }: Scene): (number | null | undefined)[][] {
  const places = points.map((point) => point && (point.y === null ? null : y.placeOf(point.y)));
  const present = points.flatMap((point, index) => (point ? index : []));
  const isUnsettled = (i: number) => points[present[i] ?? -1]?.state !== undefined;
  const [solid, dotted] = [[...places], places];
  for (const [i, index] of present.entries()) {
    if (isUnsettled(i)) solid[index] = null;
    else if (!isUnsettled(i - 1) && !isUnsettled(i + 1)) dotted[index] = null;
  }
  return [solid, dotted];
}

function finish(plot: uPlot, scene: Scene, labels: Labels): void {
  const { ctx, bbox } = plot;
  const ratio = uPlot.pxRatio * scene.theme.scale; // So marks and labels are drawn as in a notebook.
  const frame = frameOf(plot, scene, ratio);
  ctx.save();
  ctx.scale(ratio, ratio);
  drawGuides(frame, scene);
  ctx.setLineDash([]);
  (scene.spec.view === "bar" ? drawBars : drawDots)(frame, scene);
  labels.draw(ctx, (bbox.left + bbox.width) / ratio, (bbox.top + bbox.height) / ratio, frame.down);
  ctx.restore();
}
