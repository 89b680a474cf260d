import { isWindowed } from "../chart/windows";
import { maxRows } from "../grid/store";
import type { Status, Update } from "../watch/messages";
import { type HeldRow, Mirror } from "../watch/mirror";
import { type TimedWindows, timedWindowsOf } from "./windows";

const maxGaps = 100;

/** A time in which a panel heard nothing. It is filled if the query has since given all that it missed. */
export interface Gap {
  from: number;
  to: number;
  filled: boolean;
}

/** What a screen knows of one query. The old rows stay on show until those that replace them are all there. */
export class Channel {
  shown?: Mirror;
  status: Status = { phase: "connecting" };
  /** Set while the rows on show are old: they were right until then. */
  lostAt?: number;
  /** When the result last changed, or 0 if that is not known. */
  lastAt = 0;
  /** When the first reading that the page has seen began. */
  firstSince?: number;
  gaps: Gap[] = [];
  /** It grows whenever a panel has something else to draw. */
  version = 0;
  /** Rows from before a gap, which a query that starts from now never gives again. */
  earlier = new Set<HeldRow>();
  /** The rows on show have been the present ones, and are not only a part of the past. */
  whole = false;
  #next?: Mirror;
  /** As the last status that vouched for the rows had them. */
  #answeredAt?: number;
  #behind = false;

  /** The oldest comes first. */
  rows(): HeldRow[] {
    const rows = this.shown?.rows() ?? [];
    if (this.earlier.size === 0) return rows;
    const keys = new Set([...this.earlier].map(({ key }) => key));
    return [...this.earlier, ...rows.filter(({ key }) => key === undefined || !keys.has(key))];
  }

  /** Takes what rows() gave. */
  windowsOf(rows: HeldRow[], now: number): TimedWindows | undefined {
    const header = this.shown?.start.header;
    const moment = {
      at: this.lostAt ?? this.#answeredAt ?? now,
      lastAt: this.lastAt,
      behind: !this.whole || this.#behind,
    };
    const windows =
      header &&
      timedWindowsOf(
        header,
        rows.filter(({ deleted }) => !deleted),
        moment,
      );
    return (
      windows && { ...windows, stateOf: (row) => (this.earlier.has(row as HeldRow) ? undefined : windows.stateOf(row)) }
    );
  }

  receive(update: Update, now: number): void {
    if (update.status) this.#setStatus(update.status, now);
    else this.#apply(update, now);
    this.version++;
  }

  /** The socket has been lost. */
  lose(since: number): void {
    if (this.shown) this.lostAt ??= since;
    this.status = { phase: "connecting" };
    this.version++;
  }

  #apply(update: Update, now: number): void {
    const { start } = update;
    this.firstSince ??= start?.since;
    if (start && !this.whole) this.shown = new Mirror(start);
    else if (start) this.#next = new Mirror(start);
    // A slow viewer may never have been told that the query was lost.
    if (start && this.whole && start.header.view !== "list" && start.reading !== this.shown?.start.reading) {
      this.lostAt ??= Math.max(this.lastAt, this.shown?.start.since ?? 0);
    }
    (this.#next ?? this.shown)?.apply(update, now);
    this.#settle();
  }

  #setStatus(status: Status, now: number): void {
    this.status = status;
    if (status.lostAt && this.shown) this.lostAt ??= status.lostAt;
    if (status.phase !== "live" && status.phase !== "ended") return;
    const [old, next] = [this.shown, this.#next];
    const resumed = old && next && startsAfresh(old, next);
    if (this.lostAt !== undefined && this.whole) {
      const gap = { from: this.lostAt, to: resumed ? next.start.since : now, filled: !resumed };
      this.gaps = [...this.gaps.slice(1 - maxGaps), gap];
    }
    if (resumed) this.earlier = new Set(this.#worthKeeping(old, next, now));
    this.shown = next ?? old;
    this.#next = this.lostAt = undefined;
    this.#answeredAt = status.answeredAt;
    this.#behind = status.behind !== undefined;
    this.whole = true;
    this.#settle();
  }

  /** Events stay true, and so do the windows that had closed. Any other aggregate starts again from nothing. */
  #worthKeeping({ start: { header } }: Mirror, next: Mirror, now: number): HeldRow[] {
    if (JSON.stringify(header.columns) !== JSON.stringify(next.start.header.columns)) return [];
    const rows = this.rows();
    if (header.view !== "keyed") return rows;
    const windows = header.countsSince ? this.windowsOf(rows, now) : undefined;
    return windows ? rows.filter((row) => !windows.stateOf(row)) : [];
  }

  #settle(): void {
    this.lastAt = Math.max(this.lastAt, this.shown?.lastAt ?? 0);
    for (const row of this.earlier) {
      if (this.earlier.size + (this.shown?.size ?? 0) <= maxRows && !this.shown?.evicted) break;
      this.earlier.delete(row);
    }
  }
}

/** Reports whether a reading lacks what the one before it had: it is from now, or counts one total from a later time. */
function startsAfresh({ start: old }: Mirror, { start: { reading, header } }: Mirror): boolean {
  if (reading === old.reading) return false;
  return header.from === "latest" || (header.countsSince !== old.header.countsSince && !isWindowed(header));
}
