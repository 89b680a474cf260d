import { fill, h, icon } from "../dom";
import type { Row } from "../live/messages";
import { Notices, notice } from "../notice";
import { type Outcome, type QueryContext, QueryResult } from "../results/query-result";
import type { Query, Status, Update } from "../watch/messages";
import { Mirror } from "../watch/mirror";

/** Says that the channels which a page wants have changed, and names one that is to start anew. */
export type Changed = (started?: string) => void;

const tickMs = 400;

/** One run of a runbook's SELECT, shown as in a notebook. As there, one that is lost waits to be run again. */
export class RunbookQuery {
  readonly element = h("div", "stack");
  /** Set while it runs. */
  channel?: string;
  readonly #cell: QueryContext["cell"];
  readonly #changed: Changed;
  readonly #place = h("div", "stack");
  #notices = new Notices(h("div", "stack"));
  #reading?: { mirror: Mirror; result: QueryResult };
  #outcome?: Outcome;
  #tickedAt = 0;

  constructor(query: Query, cell: QueryContext["cell"], changed: Changed) {
    this.#cell = cell;
    this.#changed = changed;
    this.restart(query);
  }

  /** One that the guest has stopped stays so. */
  restart({ channel, error }: Query): void {
    if (this.#outcome === "stopped") return;
    this.dispose();
    this.channel = channel;
    this.#reading = this.#outcome = undefined;
    this.#notices = new Notices(h("div", "stack"));
    fill(this.#place, channel && h("div", "result row dim", icon("loader-circle"), "Starting"));
    fill(this.element, this.#place, this.#notices.element);
    if (error) this.#notices.show("error", notice("error", { title: error }));
    this.#changed(channel);
  }

  receive(update: Update): void {
    if (update.start) {
      this.dispose();
      const result = new QueryResult(update.start.header, { cell: this.#cell, startedAt: performance.now() });
      this.#reading = { mirror: new Mirror(update.start), result };
      fill(this.#place, result.element);
    }
    if (update.status) this.#setStatus(update.status);
    else this.#add(update);
  }

  end(outcome: Outcome): void {
    if (!this.channel) return;
    this.channel = undefined;
    this.#outcome = outcome;
    if (this.#reading) this.#reading.result.end(outcome);
    else fill(this.#place);
    this.#changed();
  }

  tick(): void {
    if (!this.channel || performance.now() - this.#tickedAt < tickMs) return;
    this.#tickedAt = performance.now();
    this.#reading?.result.tick();
  }

  dispose(): void {
    this.#reading?.result.dispose();
  }

  #add(update: Update): void {
    if (!this.#reading) return;
    const { mirror, result } = this.#reading;
    const { columns, view } = mirror.start.header;
    const [deletes, evictedBefore] = [[] as Row[], mirror.evicted];
    mirror.apply(update, 0, ({ key, values }) => {
      deletes.push({ key, deleted: true, values: values.map((value, i) => (columns[i]?.key ? value : null)) });
    });
    const { rows = [], skipped, expireBefore } = update;
    const keyed = view === "keyed";
    const evicted = keyed || update.start ? mirror.evicted - evictedBefore : 0;
    result.add({
      rows: keyed ? [...rows.filter(({ deleted }) => !deleted), ...deletes] : rows,
      skipped,
      expireBefore,
      evicted,
    });
  }

  #setStatus({ phase, message = "", notices = [], behind }: Status): void {
    for (const { kind, message } of notices) this.#notices.show(kind, notice("warning", { title: message }));
    if (behind) this.#notices.show("delay", notice("warning", { title: behind.cause }));
    else this.#notices.clear("delay");
    if (phase === "ended") {
      const cut = notices.some(({ kind }) => kind === "cut");
      this.end(cut ? "cut" : this.#reading?.mirror.start.header.view === "list" ? "complete" : "limit");
    } else if (phase === "lost" || phase === "failed") {
      this.#notices.show("error", notice("error", { title: message }));
      this.end(phase);
    }
  }
}
