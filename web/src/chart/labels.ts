// The name and last value of each series, at the right of a plot.
import { clipped, widest, write } from "./canvas";
import { stateWords } from "./sample";
import type { Scene } from "./scene";
import { lastOf, type Series } from "./series";
import { briefly } from "./spell";
import { colourOf, isDashed } from "./theme";

const lineHeight = 16;
const keyWidth = 18;
const gap = 10;
/** The room for labels grows in steps, so that the plot does not shift with each new digit. */
const widthStep = 24;

interface Label {
  name: string;
  value: string;
  caveat: string;
  slot: number;
  /** Where on the y axis its line ends, and whether it does so at the plot's right edge. */
  place: number;
  atEdge: boolean;
}

export class Labels {
  /** What they take of the plot's width. */
  readonly width: number;
  readonly #scene: Scene;
  readonly #labels: Label[];
  readonly #valueEnd: number;

  constructor(scene: Scene) {
    const { theme } = scene;
    const labels = (scene.unlabelled ? [] : scene.series).flatMap(
      (series, i) => labelOf(scene, series, scene.slots[i] as number) ?? [],
    );
    const [names, values, caveats] = [
      labels.map((l) => l.name),
      labels.map((l) => l.value),
      labels.map((l) => l.caveat),
    ];
    this.#scene = scene;
    this.#labels = labels;
    this.#valueEnd = keyWidth + widest(names, theme.font(12)) + gap + widest(values, theme.font(12, 600));
    const needed = labels.length > 0 ? this.#valueEnd + widest(caveats, theme.font(11)) + 2 * gap : gap;
    this.width = Math.ceil(needed / widthStep) * widthStep;
  }

  /** left is the plot's right edge, and heightOf turns a place on the y axis into pixels. */
  draw(context: CanvasRenderingContext2D, left: number, bottom: number, heightOf: (place: number) => number): void {
    const { theme, spec } = this.#scene;
    const labels = this.#labels.toSorted((a, b) => b.place - a.place);
    const wanted = labels.map(({ place }) => heightOf(place));
    const heights = spread(wanted, lineHeight / 2, bottom);
    // While each label is right beside its line's last dot, that dot is its key.
    const isAdrift = (i: number) => !labels[i]?.atEdge || Math.abs((heights[i] as number) - (wanted[i] as number)) > 4;
    const needsKeys = spec.view === "bar" || labels.some((_, i) => isAdrift(i));
    for (const [i, { name, value, caveat, slot }] of labels.entries()) {
      const y = heights[i] as number;
      context.strokeStyle = colourOf(theme, slot);
      context.lineWidth = spec.view === "bar" ? 8 : 1.6;
      context.setLineDash(isDashed(slot) && spec.view !== "bar" ? [3, 2] : []);
      if (needsKeys) context.stroke(new Path2D(`M${left + 6} ${y}h8`));
      write(context, name, left + keyWidth, y, { font: theme.font(12), colour: theme.label });
      write(context, value, left + this.#valueEnd, y, {
        font: theme.font(12, 600),
        colour: theme.value,
        align: "right",
      });
      write(context, caveat, left + this.#valueEnd + 5, y, { font: theme.font(11), colour: theme.tick });
    }
  }
}

function labelOf({ theme, width, places, x, y }: Scene, series: Series, slot: number): Label | undefined {
  const index = lastOf(series);
  const last = series.points[index];
  const height = series.points.findLast((point) => point && point.y !== null)?.y;
  return (
    last && {
      name: clipped(series.name, theme.font(12), width / theme.scale / 5),
      value: briefly(last.field, last.value),
      caveat: last.state ? stateWords[last.state] : "",
      slot,
      place: typeof height === "number" ? y.placeOf(height) : 0,
      atEdge: last.y !== null && places.length > 1 && places[index] === (x?.length ?? places.at(-1)),
    }
  );
}

/** Moves ascending heights a line apart, within two limits. */
function spread(wanted: number[], top: number, bottom: number): number[] {
  let floor = top - lineHeight;
  const pushed = wanted.map((height) => {
    floor = Math.max(height, floor + lineHeight);
    return floor;
  });
  return pushed.map((height, i) => Math.min(height, bottom - (wanted.length - 1 - i) * lineHeight));
}
