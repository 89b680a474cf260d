import { isItemized } from "../chart/items";
import { h, signedBadge } from "../dom";
import { refill } from "../explore/parts";
import { roughly } from "../format";
import type { Part, Query } from "../watch/messages";
import { type Alarm, silenceAlarm, valueAlarm } from "./alarm";
import { blankOf } from "./blank";
import type { Body } from "./body";
import { BarsBody, PlotBody } from "./body-chart";
import { NumberBody } from "./body-number";
import { RowsBody } from "./body-rows";
import { Channel } from "./channel";
import { type Content, contentOf } from "./content";
import { footOf } from "./foot";
import { Panel } from "./panel";
import { Rest, restAfterDrawing } from "./rest";
import { readSettings, type Settings } from "./settings";
import { type Standing, type Surroundings, standingOf, states } from "./standing";

/** Time alone changes a drawing, as a range slides and a window ends. */
const longestRestMs = 2000;

/** A panel that shows a query. */
export class QueryPanel extends Panel {
  standing: Standing = { state: "connecting" };
  alarm?: Alarm;
  channel = new Channel();
  /** When it last had something new to draw, on the clock of performance.now. */
  changedAt = -Infinity;
  /** Where the notebook is, for a viewer who may open it. */
  notebook?: string;
  readonly #badge = h("span", "end");
  readonly #foot = h("footer");
  readonly #resizes = new ResizeObserver(() => this.invalidate());
  readonly #rest = new Rest();
  #settings: Settings = { limits: [] };
  #content?: Content;
  #body?: { kind: string; body: Body };
  #notes: string[] = [];
  #drawn = { version: -1, at: 0 };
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

  /** When it will have rested enough to draw what has come, on the clock of performance.now. */
  get dueAt(): number {
    return this.#drawn.version === this.channel.version ? Infinity : this.#rest.until;
  }

  override show(part: Part): void {
    super.show(part);
    this.#settings = readSettings(part.attrs);
    this.invalidate();
  }

  /** Makes the next paint draw, whatever the rows. */
  invalidate(): void {
    this.#drawn = { version: -1, at: 0 };
  }

  /** A hidden tab works out its alarms, which its title shows, and draws nothing. */
  paint(around: Surroundings): void {
    this.standing = standingOf(this.query, this.channel, around);
    this.#redrawIfDue(around.now);
    this.alarm =
      silenceAlarm(this.channel, this.standing, this.#settings.noDataMs, around.now) ??
      (this.#content && valueAlarm(this.#content, this.#calmAt, around.now));
    if (document.hidden) return;
    const { state, old } = this.standing;
    Object.assign(this.element.dataset, { state, alarm: this.alarm?.level ?? "" });
    this.element.classList.toggle("old", Boolean(old));
    refill(this.#badge, badgeOf(this.standing));
    refill(this.#foot, ...footOf(this, this.#content, this.#notes, around.now));
    this.#foot.title = [...this.#foot.children].map(({ textContent }) => textContent).join(" ");
  }

  override dispose(): void {
    super.dispose();
    this.#resizes.disconnect();
    this.#body?.body.dispose?.();
  }

  #redrawIfDue(now: number): void {
    const { version, at } = this.#drawn;
    const began = performance.now();
    const current = version === this.channel.version && began - at < longestRestMs;
    if (version >= 0 && (current || began < this.#rest.until)) return;
    if (version >= 0 && version !== this.channel.version) this.changedAt = began;
    this.#content = contentOf(this.channel, this.part.attrs, this.#settings, now);
    if (this.channel.whole && !this.#content?.breach) this.#calmAt = now;
    if (!document.hidden) this.#draw(now);
    this.#rest.earn(restAfterDrawing(performance.now() - began), began);
    this.#drawn = { version: this.channel.version, at: began };
  }

  #draw(now: number): void {
    const [content, blank] = [this.#content, blankOf(this, this.#content, this.#settings, now)];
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
}

function bodyFor({ showsRows, spec }: Content, sort?: string): Body {
  if (showsRows) return new RowsBody(sort);
  if (spec.view === "number") return new NumberBody();
  return isItemized(spec) ? new BarsBody() : new PlotBody();
}

function badgeOf({ state, ageMs }: Standing): HTMLElement {
  const look = states[state];
  const age = ageMs === undefined ? "" : ` · ${roughly(ageMs)}`;
  return signedBadge(look.tone, look.sign, look.word + age);
}
