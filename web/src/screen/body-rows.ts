import { type Field, fieldsOf, valueIn } from "../chart/fields";
import type { Stretch } from "../chart/scene";
import { fieldNamed } from "../chart/spec";
import { briefly } from "../chart/spell";
import { isIdentifier } from "../chart/suggest";
import { arrange, type Child, h, icon } from "../dom";
import { refill } from "../explore/parts";
import { count, counted, plural } from "../format";
import { isQuantity } from "../grid/columns";
import { instantOf, isTime } from "../grid/times";
import { preview } from "../grid/values";
import type { HeldRow } from "../watch/mirror";
import { zone } from "../zone";
import type { Body, Room } from "./body";
import { type Content, isFeed } from "./content";
import { limitPassed } from "./limits";
import { inOwnOrder, sorted } from "./row-order";
import { timeOfDay } from "./times";

/** As in panel.css, in ems. */
const [headHeight, rowHeight] = [2.25, 2.5];
/** In characters. */
const [maxCharacters, longText, padding] = [200, 18, 2];
/** A row that has changed is marked for this long. */
const freshMs = 900;

/** A column of the panel. One with no field has the time of each row's record or window. */
interface Shown {
  name: string;
  field?: Field;
  /** Its values are never cut short. */
  whole: boolean;
}

/** A keyed table or a feed of events: as many rows as fit, since nobody scrolls a wall. */
export class RowsBody implements Body {
  readonly #head = h("thead");
  readonly #body = h("tbody");
  readonly #table = h("table", "", this.#head, this.#body);
  readonly element = h("div", "rows", this.#table);
  readonly #sort: string;
  /** In characters, by name. They only grow, so that the columns hold still. */
  readonly #widths = new Map<string, number>();
  /** A row's line is built once, and again only when its look has changed. A row that changes is a new one. */
  readonly #lines = new WeakMap<HeldRow, { look: string; element: HTMLElement }>();
  #firstAt?: number;

  /** sort is the attribute: a column, with a minus before it for the largest first. */
  constructor(sort = "") {
    this.#sort = sort;
    this.element.tabIndex = 0;
  }

  draw(content: Content, { height, em }: Room, now: number): string[] {
    const { header, spec, sample } = content;
    const columns = columnsOf(content);
    const by = fieldNamed(fieldsOf(header), this.#sort.replace(/^-/, ""));
    const all = spec.closedOnly ? (sample.rows as HeldRow[]) : content.rows;
    const ordered = by ? sorted(all, by, this.#sort.startsWith("-")) : inOwnOrder(all, content);
    const fits = Math.max(1, Math.floor((height / em - headHeight) / rowHeight));
    const rows = ordered.slice(0, fits);
    this.#firstAt ??= now;

    const spelling = JSON.stringify([columns, spec, content.limits, zone.name, zone.format(now)?.slice(0, 10)]);
    const lines = rows.map((row) => {
      const fresh = header.view !== "list" && row.changedAt > (this.#firstAt ?? now) && now - row.changedAt < freshMs;
      const [look, kept] = [`${fresh} ${sample.windows?.stateOf(row)} ${spelling}`, this.#lines.get(row)];
      const element = kept?.look === look ? kept.element : this.#line(row, fresh, columns, content, now);
      this.#lines.set(row, { look, element });
      return element;
    });
    if (isFeed(header) && !by) markGaps(lines, rows, content, now);
    const head = h("tr", "", h("td"), ...columns.map((column) => this.#heading(column)));
    const characters = columns.reduce((sum, column) => sum + this.#widthOf(column), 0);
    this.#table.style.setProperty("--characters", String(characters));
    refill(this.#head, head);
    arrange(this.#body, lines.slice(0, fits));
    return [
      this.#sort && !by && `The result has no column ${this.#sort.replace(/^-/, "")} to sort by.`,
      !isFeed(header) && rows.length < all.length && `${count(rows.length)} of ${counted(all.length, "row")}.`,
    ].filter((note): note is string => Boolean(note));
  }

  #line(row: HeldRow, fresh: boolean, columns: Shown[], content: Content, now: number): HTMLElement {
    const cells = columns.map((column) => cellOf(row, column, content, now));
    for (const [i, { name }] of columns.entries()) {
      this.#widths.set(name, Math.max(this.#widths.get(name) ?? 0, cells[i]?.textContent?.length ?? 0));
    }
    const mark = row.deleted ? h("span", "", icon("x"), h("span", "unseen", "Deleted")) : fresh && h("span", "dot");
    return h("tr", fresh ? "fresh" : "", h("td", "", mark), ...cells);
  }

  /** A column of long texts gets this at least, and a share of what the others leave. */
  #widthOf({ name, whole }: Shown): number {
    const characters = Math.max(this.#widths.get(name) ?? 0, name.length) + padding;
    return whole ? characters : Math.min(characters, longText);
  }

  #heading(column: Shown): HTMLElement {
    const [{ name, field, whole }, characters] = [column, this.#widthOf(column)];
    const heading = h("th", field && isQuantity(field) ? "numeric" : "", name);
    heading.style.setProperty("--characters", String(characters));
    heading.classList.toggle("long", !whole && characters === longText);
    return heading;
  }
}

function columnsOf({ header, spec, timeOf, sample }: Content): Shown[] {
  const fields = fieldsOf(header).filter(({ hidden }) => !hidden);
  const own = fields.map((field) => ({
    name: field.name,
    field: spec.y.find(({ at }) => at === field.at) ?? field,
    whole: isQuantity(field) || isTime(field),
  }));
  return timeOf && !fields.some(isTime) ? [{ name: sample.windows ? "Window" : "Time", whole: true }, ...own] : own;
}

function cellOf(row: HeldRow, { field }: Shown, { spec, limits, sample, timeOf }: Content, now: number): HTMLElement {
  if (!field) return h("td", "dim", timeOfDay(timeOf?.(row) ?? 0, now));
  const value = valueIn(row, field);
  const judged = spec.y.includes(field) && !sample.windows?.stateOf(row);
  const level = (judged && limitPassed(limits, value)?.level) || "";
  const classes = `${isQuantity(field) ? "numeric" : ""} ${isTime(field) ? "dim" : ""} ${level}`;
  return h("td", classes, level && icon("triangle-alert"), textOf(field, value, now));
}

function textOf(field: Field, value: string | null, now: number): Child {
  if (value === null) return h("span", "null", "NULL");
  if (isTime(field)) return timeOfDay(instantOf(field, value), now);
  if (isQuantity(field)) return field.key || isIdentifier(field) ? value : briefly(field, value);
  return value === "" ? h("span", "dim", '""') : preview(value, maxCharacters);
}

/** Puts a line where events were missed, and only one for gaps with no event between them. rows has the newest first. */
function markGaps(lines: HTMLElement[], rows: HeldRow[], { gaps }: Content, now: number): void {
  const placeOf = ([, to]: Stretch) => rows.findIndex(({ changedAt }) => changedAt < to);
  for (const place of new Set(gaps.map(placeOf).filter((place) => place >= 0))) {
    const here = gaps.filter((gap) => placeOf(gap) === place);
    const [from, to] = [Math.min(...here.flat()), Math.max(...here.flat())].map((time) => timeOfDay(time, now));
    const cell = h("td", "", `${plural(here.length, "Gap")} from ${from} to ${to}: rows may be missing`);
    cell.colSpan = (lines.at(-1)?.children.length ?? 2) - 1;
    lines.splice(place, 0, h("tr", "gap", h("td", "", icon("unplug")), cell));
  }
}
