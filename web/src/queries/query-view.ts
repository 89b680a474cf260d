import { h, setText } from "../dom";
import { badge, conditionOf, conditionText } from "../explore/condition";
import { explorer } from "../explore/explorer";
import { countText, notReported, type Query, type Reading, rateText } from "../explore/overview";
import { blank, refill } from "../explore/parts";
import { clock } from "../format";
import { FunnelView } from "../funnel/funnel-view";
import { notice } from "../notice";
import { PlanView } from "../plan/plan-view";
import { QueryControls } from "./controls";
import { findQuery } from "./detail";
import { detailsView } from "./details-view";
import { errorsView } from "./errors-view";
import { rowsView } from "./rows";
import { type ViewMakers, ViewTabs } from "./views";

/** All about one query, for its page and for the flow's panel. Its owner puts `about` and `controls` in a header. */
export class QueryView {
  readonly about = h("span", "row about");
  readonly controls = new QueryControls();
  readonly element: HTMLElement;
  readonly #id: string;
  readonly #figures = h("span", "row end figures");
  readonly #ended = notice("info", { title: "The query has ended", aside: "Its figures are the last that were read." });
  readonly #tabs: ViewTabs;
  #reading: Reading = {};

  constructor(query: Query, reading: Reading, tab: string, chosen?: (tab: string) => void) {
    this.#id = query.id;
    const makers = this.#makers(query);
    this.#tabs = new ViewTabs(makers, this.#figures, chosen);
    this.element = h("div", "view-stack", this.controls.output, this.#ended, this.#tabs.element);
    this.update(reading);
    this.#tabs.open(Object.hasOwn(makers, tab) ? tab : "details");
  }

  update(reading: Reading): void {
    this.#reading = reading;
    const query = findQuery(reading, this.#id);
    this.controls.show(query);
    this.#tabs.update(reading);
    this.#figures.hidden = !query;
    this.#ended.hidden = Boolean(query);
    if (query) this.#sumUp(query, reading);
    else refill(this.about, h("span", "badge", "Ended"));
  }

  dispose(): void {
    this.#tabs.dispose();
  }

  #sumUp(query: Query, reading: Reading): void {
    const since = query.since && query.state === "running" ? `since ${clock(query.since)}` : "";
    refill(this.about, badge(conditionOf(query), conditionText(query)), h("span", "meta clip roomy", since));
    refill(
      this.#figures,
      figure("In", rateText(query.inRate, reading)),
      figure("Out", rateText(query.outRate, reading)),
      figure("Lag", countText(query.lag)),
    );
    const errors = this.#tabs.tab("errors");
    if (errors) setText(errors, query.errorCount ? `Errors (${query.errorCount})` : "Errors");
  }

  #makers({ id, push, sink, inputs }: Query): ViewMakers {
    const subject = { connection: explorer().connection, query: id };
    const sources = inputs.map(({ source }) => source);
    const rows = () => {
      const source = this.#reading.overview?.sources.find(({ name }) => name === (sink ?? sources[0]));
      return source ? rowsView(source) : { element: blank("What it wrote to has been dropped.") };
    };
    return {
      details: ["Details", () => detailsView(id)],
      plan: ["Plan", () => ({ element: new PlanView(subject) })],
      funnel: ["Funnel", () => ({ element: new FunnelView({ ...subject, sources }) })],
      ...(!push && { rows: ["Rows", rows] }),
      errors: ["Errors", () => errorsView(id)],
    };
  }
}

export function figure(name: string, value: string): HTMLElement {
  return h("span", "meta", `${name} `, value === notReported ? value.toLowerCase() : h("b", "", value));
}
