// The name and last value of each series, at the right of a plot.
import { clipped, widest, write } from "./canvas";
import { type Point, stateWords } from "./sample";
import type { Scene } from "./scene";
import { lastOf } from "./series";
import { briefly } from "./spell";
import { colourOf, isDashed } from "./theme";

const lineHeight = 16;
const leaderWidth = 20;
const gap = 10;
/** The room for labels grows in steps, so that the plot does not shift with each new digit. */
const widthStep = 24;

export class Labels {
  /** What they take of the plot's width. */
  readonly width: number;
  readonly #scene: Scene;
  readonly #labels: { name: string; value: string; caveat: string; slot: number; place: number }[];
  readonly #valueEnd: number;

  constructor(scene: Scene) {
    const { theme, series, slots, y } = scene;
    this.#scene = scene;
    this.#labels = series.flatMap((one, i) => {
      const last: Point | undefined = one.points[lastOf(one)];
      const height = one.points.findLast((point) => point && point.y !== null)?.y ?? undefined;
      if (!last) return [];
      return {
        name: clipped(one.name, theme.font(12), scene.width / 5),
        value: briefly(last.field, last.value),
        caveat: last.state ? stateWords[last.state] : "",
        slot: slots[i] as number,
        place: height === undefined ? 0 : y.placeOf(height),
      };
    });
    const column = (part: "name" | "value" | "caveat", font: string) =>
      widest(
        this.#labels.map((label) => label[part]),
        font,
      );
    this.#valueEnd = leaderWidth + column("name", theme.font(12)) + gap + column("value", theme.font(12, 600));
    this.width = Math.ceil((this.#valueEnd + column("caveat", theme.font(11)) + 2 * gap) / widthStep) * widthStep;
  }

  /** left is the plot's right edge, and heightOf turns a place on the y axis into pixels. */
  draw(context: CanvasRenderingContext2D, left: number, bottom: number, heightOf: (place: number) => number): void {
    const { theme, spec } = this.#scene;
    const labels = this.#labels.toSorted((a, b) => b.place - a.place);
    const wanted = labels.map(({ place }) => heightOf(place));
    const heights = spread(wanted, lineHeight / 2, bottom);
    for (const [i, { name, value, caveat, slot }] of labels.entries()) {
      const y = heights[i] as number;
      context.strokeStyle = colourOf(theme, slot);
      context.lineWidth = spec.view === "bar" ? 8 : 1.6;
      context.setLineDash(isDashed(slot) ? [3, 2] : []);
      context.stroke(new Path2D(`M${left + 7} ${y}h8`));
      write(context, name, left + leaderWidth, y, { font: theme.font(12), colour: theme.label });
      write(context, value, left + this.#valueEnd, y, {
        font: theme.font(12, 600),
        colour: theme.value,
        align: "right",
      });
      write(context, caveat, left + this.#valueEnd + 5, y, { font: theme.font(11), colour: theme.tick });
    }
  }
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
