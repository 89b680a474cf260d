// The notebook's charts, at a panel's size.
import { isInstant } from "../chart/fields";
import { ItemsView } from "../chart/item-views";
import { itemsOf } from "../chart/items";
import { entry, PlotView } from "../chart/plot-view";
import { type Stretch, sceneOf, titleOf } from "../chart/scene";
import { lastOf, type Plotted, seriesOf } from "../chart/series";
import { readTheme, Slots } from "../chart/theme";
import { fill, h } from "../dom";
import type { Body, Room } from "./body";
import { type Content, levelOf, newestSample } from "./content";
import { windowName } from "./times";

/** A plot's smallest text in a notebook, in pixels. */
const plotEm = 11.5;
/** The least that a bar or a series' label takes, in ems. */
const [barHeight, labelHeight] = [1.9, 1.5];

/** A plot narrower than this, in ems, has its series named below it. */
const labelledWidth = 36;

export class PlotBody implements Body {
  readonly #plot = new PlotView();
  readonly #legend = h("div", "legend");
  readonly #slots = new Slots();
  readonly element = h("div", "", this.#plot.element, this.#legend);

  draw({ sample, spec, range, gaps, limits }: Content, room: Room): string[] {
    const { width, em } = room;
    const unlabelled = width < labelledWidth * em;
    const plotted = seriesOf(sample, spec, Math.floor(room.height / em / labelHeight / (unlabelled ? 1.5 : 1)) - 1);
    const slots = this.#slots.assign(plotted.series.map(({ id }) => id));
    const named = unlabelled ? plotted.series : [];
    fill(this.#legend, ...named.map((one, i) => entry(one.name, one.points[lastOf(one)], slots[i] as number, true)));
    const height = room.height - this.#legend.offsetHeight;
    const look = { theme: readTheme("", em / plotEm), width, height, slots, unlabelled, range, gaps };
    const shape = spec.x && isInstant(spec.x) ? broken(plotted, gaps) : plotted;
    this.#plot.show(sceneOf(shape, spec, { ...look, limits: limits.map(({ bound }) => Number(bound)) }));
    return plotted.notes;
  }

  dispose(): void {
    this.#plot.clear();
  }
}

/** Gives every series a hole in each gap, since a line across one would be made up. */
function broken({ xs, series, notes }: Plotted, gaps: Stretch[]): Plotted {
  const holes = gaps.map(([from]) => from + 0.5).filter((x) => x > (xs[0] ?? x) && x < (xs.at(-1) ?? x));
  const order = [...xs, ...holes].map((x, index) => ({ x, index })).sort((a, b) => a.x - b.x);
  const withHoles = series.map((one) => {
    const [first, last] = [one.points.find(Boolean), xs[one.points.findLastIndex(Boolean)] ?? 0];
    const hole = (x: number) => (first && x < last ? { field: first.field, value: null, y: null } : undefined);
    return { ...one, points: order.map(({ x, index }) => (index < xs.length ? one.points[index] : hole(x))) };
  });
  return { xs: order.map(({ x }) => x), series: withHoles, notes };
}

export class BarsBody implements Body {
  readonly #bars = new ItemsView();
  readonly #slots = new Slots();
  readonly element = this.#bars.element;

  draw(content: Content, { height, em }: Room, now: number): string[] {
    const [{ spec }, newest] = [content, newestSample(content)];
    const { items, notes } = itemsOf(newest, spec, Math.floor(height / em / barHeight));
    this.element.ariaLabel = titleOf(spec);
    this.#bars.showBars(items, this.#slots.assign(items.map(({ series }) => series)));
    for (const [i, { point }] of items.entries()) {
      (this.element.children[i] as HTMLElement).dataset.level = levelOf(content, point);
    }
    const window = windowName(newest, now);
    return window ? [...notes, `${window}.`] : notes;
  }
}
