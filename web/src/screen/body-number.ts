import { type Item, itemsOf } from "../chart/items";
import { identityOf, pointOf, stateWords } from "../chart/sample";
import { briefly, exactly } from "../chart/spell";
import { find, h, setText } from "../dom";
import type { Body, Room } from "./body";
import { type Content, levelOf, newestSample } from "./content";
import { drawSparkline, type Spot, sparkline } from "./sparkline";
import { windowName } from "./times";
import { Trails } from "./trails";

/** Without a range, a sparkline has this many windows or events. */
const sparkLength = 60;
/** The least that one of several numbers takes, in ems. */
const [leastWidth, leastHeight] = [5, 3.4];
/** A number and its sparkline look best in a box so many times as wide as it is high. */
const shape = 2;

/** Big numbers, each with a sparkline. */
export class NumberBody implements Body {
  readonly element = h("ul", "figures");
  readonly #trails = new Trails();

  draw(content: Content, room: Room, now: number): string[] {
    const across = Math.max(1, Math.floor(room.width / room.em / leastWidth));
    const fits = across * Math.max(1, Math.floor(room.height / room.em / leastHeight));
    const newest = newestSample(content);
    const { items, notes } = itemsOf(newest, content.spec, fits);
    const histories = content.timeOf ? historiesIn(content, items) : this.#trails.record(items, content, now);
    const list = this.element;
    while (list.children.length > items.length) list.lastElementChild?.remove();
    for (const [i, item] of items.entries()) {
      paint(list.children[i] ?? list.appendChild(blank()), item, histories[i] ?? [], content, now);
    }
    const longest = Math.max(...items.map(({ point }) => briefly(point.field, point.value).length));
    list.style.setProperty("--characters", String(longest));
    list.style.setProperty("--across", String(bestAcross(items.length, room)));
    const { spec, sample, windows } = content;
    const identities = new Set(sample.rows.map((row) => identityOf(row, spec.series)));
    list.classList.toggle("lone", identities.size * spec.y.length === 1);
    const past = newest.rows.every((row) => windows?.isPast(row));
    list.classList.toggle("past", past);
    const window = windowName(newest, now);
    const settled = items.length === 1 && !items[0]?.point.state && windows?.regular;
    const remark = past ? ", the last with rows" : settled ? comparison(histories[0] ?? []) : "";
    return window ? [...notes, `${window}${remark}.`] : notes;
  }
}

/** How many numbers to put in a line, so that they are as large as they can be. */
function bestAcross(count: number, { width, height }: Room): number {
  const sizeAt = (across: number) => Math.min(width / across / shape, height / Math.ceil(count / across));
  return Array.from({ length: count }, (_, i) => i + 1).reduce((best, n) => (sizeAt(n) > sizeAt(best) ? n : best));
}

function blank(): HTMLElement {
  return h("li", "", h("span", "dim clip label"), h("b", "stat"), sparkline());
}

function paint(element: Element, { label, point }: Item, history: Spot[], content: Content, now: number): void {
  const stat = find(element, ".stat");
  setText(find(element, ".label"), point.state ? `${label}, ${stateWords[point.state]}` : label);
  setText(stat, briefly(point.field, point.value));
  stat.title = exactly(point.value);
  element.className = levelOf(content, point);
  // A window's spot is at its start, so that of the last closed one is up to two windows old.
  const {
    rows: [row],
    windows,
  } = content.sample;
  const until = row && windows ? now - 2 * (windows.endOf(row) - windows.startOf(row)) : now;
  const gaps = content.timeOf ? content.gaps : content.outages; // No query gives a trail again.
  drawSparkline(find<SVGElement>(element, "svg"), history, { until, gaps, limits: content.limits });
}

function historiesIn({ sample, spec, timeOf, range }: Content, items: Item[]): Spot[][] {
  const histories = new Map(items.map(({ series }) => [series, [] as Spot[]]));
  for (const row of sample.rows) {
    const identity = identityOf(row, spec.series);
    for (const field of spec.y) {
      const [x = 0, { y }] = [timeOf?.(row), pointOf(row, field)];
      if (y !== null) histories.get(`${identity}${field.at}`)?.push({ x, y });
    }
  }
  return [...histories.values()].map((spots) => spots.sort((a, b) => a.x - b.x).slice(range ? 0 : -sparkLength));
}

/** How the last window compares with the one before. */
function comparison(history: Spot[]): string {
  const [before, last] = history.slice(-2);
  if (!before || !last || before.y <= 0) return "";
  const change = (100 * (last.y - before.y)) / before.y;
  return change === 0 ? ", unchanged" : `, ${change > 0 ? "up" : "down"} ${Math.abs(change).toFixed(1)}%`;
}
