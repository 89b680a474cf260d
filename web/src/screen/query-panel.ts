import { isItemized } from "../chart/items";
import { type Child, h, icon } from "../dom";
import { refill } from "../explore/parts";
import { count, counted, roughly } from "../format";
import type { Part, Query } from "../watch/messages";
import type { Body } from "./body";
import { BarsBody, PlotBody } from "./body-chart";
import { NumberBody } from "./body-number";
import { RowsBody } from "./body-rows";
import { Channel } from "./channel";
import { type Content, contentOf } from "./content";
import { type Level, wordsFor } from "./limits";
import { Panel } from "./panel";
import { readSettings, type Settings } from "./settings";
import { caveatsOf, type Standing, type Surroundings, silenceOf, standingOf, states } from "./standing";
import { timeOfDay } from "./times";

/** However fast rows come, a panel rests between drawings: this long, and many times as long as the last one took. */
const [leastRestMs, restFactor] = [150, 30];
/** Time alone changes a drawing, as a range slides and a window ends. */
const longestRestMs = 2000;
const maxNamed = 3;

/** A threshold that a panel is past. */
export interface Alarm {
  level: Level;
  words: string;
}

/** A panel that shows a query. */
export class QueryPanel extends Panel {
  standing: Standing = { state: "connecting" };
  alarm?: Alarm;
  channel = new Channel();
  /** Where the notebook is, for a viewer who may open it. */
  notebook?: string;
  readonly #badge = h("span", "end");
  readonly #foot = h("footer");
  readonly #resizes = new ResizeObserver(() => this.invalidate());
  #settings: Settings = { limits: [] };
  #content?: Content;
  #body?: { kind: string; body: Body };
  #notes: string[] = [];
  #drawn = { version: -1, at: 0, restMs: 0 };
  /** When it was last seen to be within its limits. */
  #calmAt?: number;

  constructor(part: Part) {
    super(part);
    this.head.append(this.#badge);
    this.element.append(this.#foot);
    this.#resizes.observe(this.room);
  }

  get query(): Query {
    return this.part.queries?.[0] ?? {};
  }

  override show(part: Part): void {
    super.show(part);
    this.#settings = readSettings(part.attrs);
    this.invalidate();
  }

  /** Makes the next paint draw, whatever the rows. */
  invalidate(): void {
    this.#drawn = { version: -1, at: 0, restMs: 0 };
  }

  /** A hidden tab works out its alarms, which its title shows, and draws nothing. */
  paint(around: Surroundings): void {
    this.standing = standingOf(this.query, this.channel, around);
    this.#redrawIfDue(around.now);
    this.alarm = this.#alarmAt(around.now);
    if (document.hidden) return;
    const { state, old } = this.standing;
    Object.assign(this.element.dataset, { state, alarm: this.alarm?.level ?? "" });
    this.element.classList.toggle("old", Boolean(old));
    refill(this.#badge, badgeOf(this.standing));
    refill(this.#foot, ...this.#sentences(around.now));
    this.#foot.title = [...this.#foot.children].map(({ textContent }) => textContent).join(" ");
  }

  override dispose(): void {
    super.dispose();
    this.#resizes.disconnect();
    this.#body?.body.dispose?.();
  }

  #redrawIfDue(now: number): void {
    const { version, at, restMs } = this.#drawn;
    const began = performance.now();
    const rested = began - at;
    if (version >= 0 && (rested < restMs || (version === this.channel.version && rested < longestRestMs))) return;
    this.#content = contentOf(this.channel, this.part.attrs, this.#settings, now);
    if (this.channel.whole && !this.#content?.breach) this.#calmAt = now;
    if (!document.hidden) this.#draw(now);
    const cost = performance.now() - began;
    this.#drawn = { version: this.channel.version, at: began, restMs: Math.max(leastRestMs, restFactor * cost) };
  }

  #draw(now: number): void {
    const [content, blank] = [this.#content, this.#blank(now)];
    this.#notes = [];
    if (blank || !content) {
      this.#use(undefined);
      refill(this.room, blank ?? h("div", "blank"));
      return;
    }
    const body = this.#use(content);
    const em = Number.parseFloat(getComputedStyle(this.room).fontSize);
    this.#notes = body?.draw(content, { width: this.room.clientWidth, height: this.room.clientHeight, em }, now) ?? [];
  }

  #use(content: Content | undefined): Body | undefined {
    const { sort } = this.part.attrs;
    const kind = content && (content.showsRows ? `rows ${sort}` : `${content.spec.view} ${isItemized(content.spec)}`);
    if (kind === this.#body?.kind) return this.#body?.body;
    this.#body?.body.dispose?.();
    this.#body = content && kind ? { kind, body: bodyFor(content, sort) } : undefined;
    if (this.#body) this.room.replaceChildren(this.#body.body.element);
    return this.#body?.body;
  }

  /** What stands in place of the values, if anything does. */
  #blank(now: number): HTMLElement | undefined {
    const [{ status, whole }, content] = [this.channel, this.#content];
    const problem = this.#settings.problem ?? content?.problem;
    const failure = this.query.error ?? (status.phase === "failed" && !content ? status.message : undefined);
    if (failure) return h("div", "blank", h("p", "danger", failure), this.#remedy());
    if (problem) return h("div", "blank", h("b", "", problem.title), h("p", "", problem.detail));
    if (!content || (content.showsRows && !content.spec.closedOnly ? content.rows : content.sample.rows).length > 0)
      return undefined;
    if (content.sample.windows && content.rows.length > 0) return h("div", "blank", "No whole window has closed yet");
    const range =
      content.range && this.channel.rows().length > 0 && `No rows since ${timeOfDay(content.range[0], now)}`;
    return h("div", "blank", whole && (range || (this.query.pull ? "No rows" : "No rows yet")));
  }

  #remedy(): Child {
    const missing = this.channel.status.missing !== undefined;
    if (!this.notebook) return missing && h("p", "", "Someone has to run the notebook, which may create it.");
    const link = h("a", "", missing ? "Open the notebook, and run it" : "Open the notebook");
    link.href = `${this.notebook}#cell-${this.part.cell + 1}`;
    return link;
  }

  #alarmAt(now: number): Alarm | undefined {
    const { noDataMs } = this.#settings;
    const silence = this.channel.shown ? silenceOf(this.channel, now) : (this.standing.ageMs ?? 0);
    const readingUp = this.channel.shown && !this.channel.whole && this.standing.state === "catchingUp";
    const breach = this.#content?.breach;
    if (noDataMs && silence >= noDataMs && !readingUp)
      return { level: "alert", words: `No data for ${roughly(silence)}` };
    if (!breach) return undefined;
    const { limit, field, labels } = breach;
    const more = labels.length > maxNamed ? ` and ${count(labels.length - maxNamed)} more` : "";
    const named = labels.length > 0 ? `: ${labels.slice(0, maxNamed).join(", ")}${more}` : "";
    return { level: limit.level, words: wordsFor(limit, field) + named };
  }

  /** The most pressing comes first, since a small panel has room for only two lines. */
  #sentences(now: number): HTMLElement[] {
    const [{ status, shown }, content, { omitted }] = [this.channel, this.#content, this.part];
    const failure = status.phase === "failed" && content && h("span", "danger", status.message, " ", this.#remedy());
    const alarm = this.alarm && h("b", "alarm", icon("triangle-alert"), this.alarm.words);
    const since = content?.breach && this.#calmAt && `since ${timeOfDay(this.#calmAt, now)}.`;
    const texts = [
      since,
      this.standing.sentence,
      ...caveatsOf(this.channel, content?.gaps ?? [], now),
      ...this.#notes,
      content &&
        lacksEvicted(content, shown?.size ?? 0) &&
        `Only the last ${counted(shown?.size ?? 0, "row")} to change are kept.`,
      omitted && `This is the last of the cell's ${omitted + 1} SELECTs.`,
    ];
    return [failure, alarm, ...texts.map((text) => text && h("span", "", text))].filter(
      (part) => part instanceof HTMLElement,
    );
  }
}

function bodyFor({ showsRows, spec }: Content, sort?: string): Body {
  if (showsRows) return new RowsBody(sort);
  if (spec.view === "number") return new NumberBody();
  return isItemized(spec) ? new BarsBody() : new PlotBody();
}

/** Evicted rows are not missed by a panel that shows only the newest, or whose range begins after them. */
function lacksEvicted({ sample, rows, timeOf, showsRows, spec, range }: Content, held: number): boolean {
  if (sample.evicted === 0 || !timeOf) return sample.evicted > 0;
  return range ? rows.length >= held && !showsRows : !showsRows && !isItemized(spec);
}

function badgeOf({ state, ageMs }: Standing): HTMLElement {
  const look = states[state];
  const age = ageMs === undefined ? "" : ` · ${roughly(ageMs)}`;
  return h("span", `badge ${look.tone}`, look.sign ? icon(look.sign) : h("span", "dot"), look.word + age);
}
