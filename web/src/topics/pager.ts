import { jsonLines, messageOf, RequestError, request } from "../api";
import type { Cut, PageRequest, Progress, Seek, Selection, TopicRecord } from "./wire";

const pageSize = 100;
export const maxRecords = 500;

/**
 * The records between two cuts of a topic, newest first. It grows at either end, and past its limit it
 * shrinks at the other. It dispatches "change".
 */
export class Pager extends EventTarget {
  /** The one that the records were read with. */
  selection: Selection;
  records: TopicRecord[] = [];
  low?: Cut;
  high?: Cut;
  /** What the filter has been through since the list was last emptied. */
  tally = { scanned: 0, matched: 0, skipped: 0, cause: "" };
  /** The last report of a scan that is taking a while. */
  progress?: Progress;
  stopped = false;
  error = "";
  /** Why the last selection was not taken up. */
  refusal = "";
  readonly #route: string;
  #scan?: { control: AbortController; opens: boolean };

  constructor(route: string, selection: Selection) {
    super();
    [this.#route, this.selection] = [route, selection];
  }

  get busy(): boolean {
    return this.#scan !== undefined;
  }

  /** Starts afresh: with no page, at the newest records. Until it has an answer, all stays as it was. */
  open(selection: Selection, page: PageRequest = {}): Promise<Progress | undefined> {
    this.refusal = "";
    return this.#read(page, (report) => this.#take(report, page.newer || !!page.seek), selection);
  }

  /** Resolves to the record that it landed on. Unless there is a filter, older records follow. */
  async seek(selection: Selection, seek: Seek): Promise<TopicRecord | undefined> {
    const last = await this.open(selection, { seek });
    if (!last) return undefined;
    const { landed } = last;
    const found = this.records.find((r) => r.partition === landed?.partition && r.offset === landed.offset);
    const first = found ?? this.records.at(-1);
    if (!selection.where) await this.extend(false);
    return first;
  }

  extend(newer: boolean): Promise<Progress | undefined> {
    return this.#read({ newer, from: newer ? this.high : this.low }, (report) => this.#take(report, newer));
  }

  /** Takes in what has arrived. It reads from the newest back, so a flood costs no more than one list's worth. */
  async catchUp(): Promise<void> {
    const arrived: TopicRecord[] = [];
    await this.#read({ until: this.high, limit: maxRecords }, (report) => {
      arrived.push(...(report.records ?? []));
      if (!report.done) return;
      if (report.left > 0 || !this.low) [this.records, this.low] = [[], report.reached];
      this.#take({ ...report, records: arrived.reverse(), reached: report.from }, true);
    });
  }

  stop(): void {
    if (!this.#scan) return;
    this.#scan.control.abort();
    this.#settle();
    this.stopped = true;
    this.#changed();
  }

  #empty(selection: Selection, at: Cut = []): void {
    [this.selection, this.records, this.low, this.high] = [selection, [], [...at], [...at]];
    this.tally = { scanned: 0, matched: 0, skipped: 0, cause: "" };
  }

  #take({ records = [], reached = [] }: Progress, newer: boolean): void {
    if (newer) {
      [this.records, this.high] = [[...records.toReversed(), ...this.records], reached];
      for (const r of this.records.splice(maxRecords).reverse()) (this.low as Cut)[r.partition] = r.offset + 1;
    } else {
      [this.records, this.low] = [[...this.records, ...records], reached];
      const excess = this.records.length - maxRecords;
      for (const r of this.records.splice(0, excess)) (this.high as Cut)[r.partition] = r.offset;
    }
  }

  /** Resolves to the last report, unless the scan fails or gives way to another. With a selection it starts afresh. */
  async #read(page: PageRequest, take: (report: Progress) => void, fresh?: Selection): Promise<Progress | undefined> {
    if (!fresh && this.#scan?.opens) return undefined; // It would extend records that are about to go.
    this.#scan?.control.abort();
    const scan = { control: new AbortController(), opens: fresh !== undefined };
    const { signal } = scan.control;
    this.#scan = scan;
    let before: Progress | undefined;
    try {
      const body = { ...(fresh ?? this.selection), limit: pageSize, ...page };
      for await (const report of reports(await request("POST", this.#route, body, { signal }))) {
        signal.throwIfAborted();
        if (report.reached) {
          if (fresh && scan.opens) this.#empty(fresh, report.from);
          scan.opens = false;
          take(report);
          this.#count(report, before);
          before = report;
        }
        [this.progress, this.error, this.stopped] = [report, "", false];
        if (!report.done) this.#changed();
      }
      signal.throwIfAborted();
    } catch (error) {
      if (signal.aborted) return undefined;
      this[error instanceof RequestError && error.status === 400 && fresh ? "refusal" : "error"] = messageOf(error);
      before = undefined;
    }
    this.#settle();
    this.#changed();
    return before;
  }

  #count(report: Progress, before: Progress | undefined): void {
    const { tally } = this;
    tally.scanned += report.scanned - (before?.scanned ?? 0);
    tally.skipped += (report.skipped ?? 0) - (before?.skipped ?? 0);
    tally.matched += report.records?.length ?? 0;
    tally.cause ||= report.cause ?? "";
  }

  #settle(): void {
    this.#scan = this.progress = undefined;
  }

  #changed(): void {
    this.dispatchEvent(new Event("change"));
  }
}

/** It ends with the report that is done, or else fails. */
async function* reports(response: Response): AsyncGenerator<Progress> {
  for await (const report of jsonLines<Progress>(response)) {
    if (report.error) throw new Error(report.error);
    yield report;
    if (report.done) return;
  }
  throw new Error("The workbench stopped answering.");
}
