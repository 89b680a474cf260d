import { type Item, itemsOf } from "../chart/items";
import { identityOf, pointOf, stateWords } from "../chart/sample";
import { briefly, exactly } from "../chart/spell";
import { find, h, setText } from "../dom";
import type { Body, Room } from "./body";
import type { Content } from "./content";
import { limitPassed } from "./limits";
import { drawSparkline, type Spot, sparkline } from "./sparkline";
import { roundTime } from "./times";
import { Trails } from "./trails";

/** Without a range, a sparkline has this many windows or events. */
const sparkLength = 60;
/** The least that one of several numbers takes, in ems. */
const [leastWidth, leastHeight] = [8, 3.4];

/** Big numbers, each with a sparkline. */
export class NumberBody implements Body {
  readonly element = h("ul", "figures");
  readonly #trails = new Trails();

  draw(content: Content, room: Room, now: number): string[] {
    const across = Math.max(1, Math.floor(room.width / room.em / leastWidth));
    const fits = across * Math.max(1, Math.floor(room.height / room.em / leastHeight));
    const { items, notes } = itemsOf({ ...content.sample, notes: [] }, content.spec, fits);
    const histories = content.timeOf ? historiesIn(content, items) : this.#trails.record(items, content, now);
    const list = this.element;
    while (list.children.length > items.length) list.lastElementChild?.remove();
    for (const [i, item] of items.entries()) {
      paint(list.children[i] ?? list.appendChild(blank()), item, histories[i] ?? [], content, now);
    }
    const longest = Math.max(...items.map(({ point }) => briefly(point.field, point.value).length));
    const lines = Math.ceil(items.length / across);
    list.style.setProperty("--characters", String(longest));
    list.style.setProperty("--across", String(Math.ceil(items.length / lines)));
    const cut = notes.filter((note) => note.includes("largest"));
    return [...cut, ...(content.sample.windows ? aboutWindow(content, histories, now) : [])];
  }
}

function blank(): HTMLElement {
  return h("li", "", h("span", "dim clip label"), h("b", "stat"), sparkline());
}

function paint(element: Element, { label, point }: Item, history: Spot[], content: Content, now: number): void {
  const stat = find(element, ".stat");
  setText(find(element, ".label"), point.state ? `${label}, ${stateWords[point.state]}` : label);
  setText(stat, briefly(point.field, point.value));
  stat.title = exactly(point.value);
  element.className = limitPassed(content.limits, point.value)?.level ?? "";
  // A window's point is at its start, and the one that is shown is always about two windows old.
  const until = content.sample.windows ? undefined : now;
  drawSparkline(find<SVGElement>(element, "svg"), history, { until, gaps: content.gaps, limits: content.limits });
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

/** Names the window that is shown and, for a lone number, how it compares with the one before. */
function aboutWindow({ sample: { rows, windows }, breach }: Content, histories: Spot[][], now: number): string[] {
  if (!windows?.regular) return [];
  const newest = rows.reduce((a, b) => (windows.startOf(b) > windows.startOf(a) ? b : a));
  const [start, end] = [windows.startOf(newest), windows.endOf(newest)];
  const soFar = windows.stateOf(newest) ? ", so far" : "";
  const name = end > start ? `${roundTime(start, now)} to ${roundTime(end, now)}` : `From ${roundTime(start, now)}`;
  const [before, last] = histories.length === 1 && !soFar ? (histories[0]?.slice(-2) ?? []) : [];
  if (breach || !before || !last || before.y <= 0) return [`${name}${soFar}.`];
  const change = (100 * (last.y - before.y)) / before.y;
  const comparison = change === 0 ? "as" : `${Math.abs(change).toFixed(1)}% ${change > 0 ? "up on" : "down on"}`;
  return [`${name}, ${comparison} ${change === 0 ? "at " : ""}${roundTime(before.x, now)}.`];
}
