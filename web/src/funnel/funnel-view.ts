import { messageOf } from "../api";
import { cause } from "../cause";
import { button, type Child, fill, fillIfChanged, h, icon, setText } from "../dom";
import { duration } from "../format";
import { poll } from "../poll";
import { zone } from "../zone";
import { type Report, readReport, type Subject, type Verdict } from "./report";
import { Reported } from "./reported";
import { Stages } from "./stages";
import { timeline } from "./timeline";
import { moment, spell } from "./words";

/** What a cell can add to the view of its query. */
export interface FunnelHost {
  /** The page has been given rows, which a server may not say. */
  hasRows?(): boolean;
  fromBeginning?(): void;
  /** Returns what replaces a literal in the query, if that can be done. */
  replacer?(from: string, to: string): (() => void) | undefined;
  /** Is told of each report, before it is drawn. */
  reported?(report: Report): void;
  tools?: Child[];
}

const everyMs = 1000;
/** A server without counts changes its story slowly, and others depend on it. */
const uncountedEveryMs = 5000;
/** A short gap between records needs no mention. */
const quietAfterMs = 5000;

/** What a query has done with its records, and why. It asks only while it can be seen. */
export class FunnelView extends HTMLElement {
  readonly #subject: Subject;
  readonly #host: FunnelHost;
  readonly #sign = h("span", "funnel-sign");
  readonly #title = h("b");
  readonly #aside = h("span", "meta");
  readonly #sentence = h("p", "", "Asking the server…");
  readonly #trouble = h("p", "warn");
  readonly #restart: HTMLButtonElement;
  readonly #fix = button("btn", () => this.#replacer()?.());
  readonly #retry = button("btn", () => this.refresh(), icon("refresh-cw"), "Retry");
  readonly #timeline = h("div");
  readonly #stages: Stages;
  readonly #reported: Reported;
  readonly #notes = h("ul", "funnel-notes");
  readonly #details: HTMLElement;
  readonly #watcher = new IntersectionObserver((seen) => this.#follow(seen.at(-1)?.isIntersecting ?? false));
  #polling?: AbortController;
  #report?: Report;
  #askedAt = 0;

  constructor(subject: Subject, host: FunnelHost = {}) {
    super();
    this.#subject = subject;
    this.#host = host;
    this.#stages = new Stages(subject.connection);
    this.#reported = new Reported(subject);
    this.#restart = button("btn", () => host.fromBeginning?.(), icon("rotate-ccw"), "Start from the beginning");
    this.#details = h("div", "", this.#stages.element, this.#reported.element, this.#notes);
    const actions = h("div", "row", this.#restart, this.#fix, this.#retry, ...(host.tools ?? []));
    const words = h("div", "", this.#title, this.#aside, this.#sentence, this.#trouble);
    fill(this, h("div", "notice info", this.#sign, words, actions), this.#timeline, this.#details);
    Object.assign(this, { role: "group", ariaLabel: "Funnel" });
    this.#restart.hidden = this.#fix.hidden = this.#retry.hidden = this.#reported.element.hidden = true;
  }

  connectedCallback(): void {
    this.#watcher.observe(this);
    zone.addEventListener("change", this.#paint);
    this.#paint();
  }

  disconnectedCallback(): void {
    this.#watcher.disconnect();
    zone.removeEventListener("change", this.#paint);
    this.#follow(false);
  }

  /** A brief view has the sentence and the timeline, without the stages. */
  set brief(brief: boolean) {
    this.#details.hidden = brief;
  }

  /** Asks once, also while the view is off the page. After a failure, the last report stays. */
  async refresh(): Promise<void> {
    const askedAt = performance.now();
    this.#askedAt = askedAt;
    let trouble = "";
    const report = await readReport(this.#subject).catch((error) => {
      trouble = messageOf(error);
    });
    if (askedAt !== this.#askedAt) return;
    fillIfChanged(
      this.#trouble,
      ...(trouble ? [this.#report ? "Not up to date. " : "No answer. ", cause(trouble)] : []),
    );
    this.#retry.hidden = !trouble;
    this.#sentence.hidden = !report && !this.#report;
    if (!report) return;
    this.#report = report;
    this.#host.reported?.(report);
    this.#paint();
  }

  #follow(visible: boolean): void {
    this.#polling?.abort();
    if (!visible) return;
    this.#polling = new AbortController();
    const turn = async () => {
      const rest = !this.#report || this.#report.since ? 0 : uncountedEveryMs;
      if (!this.#report?.ended && performance.now() - this.#askedAt >= rest) await this.refresh();
    };
    void turn();
    poll(turn, everyMs, this.#polling.signal);
  }

  #replacer(fix: Verdict["fix"] = this.#report?.verdict.fix): (() => void) | undefined {
    return fix && this.#host.replacer?.(fix.from, fix.to);
  }

  readonly #paint = (): void => {
    const report = this.#report;
    const { connection } = this.#subject;
    const emitted = report?.stages.at(-1)?.count;
    const silent = emitted === undefined ? this.#host.hasRows?.() === false : emitted === 0;
    const title = report?.verdict.title ?? [{ text: silent ? "Why no rows?" : "Where the rows went" }];
    fillIfChanged(this.#title, ...spell(title, connection));
    fillIfChanged(this.#sign, icon(signOf(report?.verdict)));
    if (!report) return;
    const { verdict } = report;
    setText(this.#aside, period(report));
    fillIfChanged(this.#sentence, ...spell(verdict.sentence, connection));
    this.#restart.hidden = !verdict.fromBeginning || !this.#host.fromBeginning || Boolean(report.ended);
    this.#fix.hidden = !this.#replacer();
    fillIfChanged(this.#fix, icon("wrench"), `Use ${verdict.fix?.to}`);
    fillIfChanged(this.#timeline, report.timeline && timeline(report.timeline, report.at));
    this.#stages.show(report);
    this.#reported.show(report);
    fillIfChanged(this.#notes, ...(report.notes ?? []).map((note) => h("li", "", ...spell(note, connection))));
  };
}

function signOf(verdict?: Verdict) {
  if (verdict?.cause === "openWindow") return "clock";
  if (verdict?.cause === "healthy") return "circle-check";
  return verdict?.urgent ? "triangle-alert" : "circle-help";
}

function period({ at, since, lastRead = at, ended }: Report): string {
  if (!since) return ended ? "" : "This server reports no counts of a query's rows";
  const start = `${moment(Math.floor(since / 1000) * 1000)} ${zone.name}`;
  if (ended) return `Ran at ${start}`;
  if (at - lastRead > quietAfterMs) return `No record for ${duration(at - lastRead)}, counted since ${start}`;
  return `Counted for ${duration(Math.max(1000, at - since))}, since ${start}`;
}

customElements.define("ksql-funnel", FunnelView);
