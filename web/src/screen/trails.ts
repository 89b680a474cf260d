import type { Item } from "../chart/items";
import type { Content } from "./content";
import type { Spot } from "./sparkline";

const defaultSpanMs = 15 * 60_000;
const spotsInSpan = 300;

/** The values that numbers have had since the page opened, for a result that itself holds only the present ones. */
export class Trails {
  #trails = new Map<string, Spot[]>();

  /** Returns each item's trail, and forgets those of any others. */
  record(items: Item[], { range }: Content, now: number): Spot[][] {
    const span = range ? range[1] - range[0] : defaultSpanMs;
    const slotOf = (time: number) => Math.floor((time * spotsInSpan) / span);
    const trails = items.map(({ series, point: { y } }): [string, Spot[]] => {
      const trail = (this.#trails.get(series) ?? []).filter(({ x }) => x > now - span && slotOf(x) < slotOf(now));
      return [series, y === null ? trail : [...trail, { x: now, y }]];
    });
    this.#trails = new Map(trails);
    return trails.map(([, trail]) => trail);
  }
}
