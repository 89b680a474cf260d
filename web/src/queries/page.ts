import { fill, find, h } from "../dom";
import { conditionOf, troubles } from "../explore/condition";
import { debugButton } from "../explore/debug-here";
import { explorer } from "../explore/explorer";
import { linkButton, roomy } from "../explore/links";
import { type Query, type Reading, watchOverview } from "../explore/overview";
import { blank, refill } from "../explore/parts";
import { reportFailure } from "../explore/stale";
import { offerInPalette } from "../shell/palette";
import { findQuery } from "./detail";
import { querySideList, queryTable } from "./lists";
import { QueryView } from "./query-view";

/** The list of queries or, with an id, the page of one. There, ?tab= names the tab. */
export class QueriesPage extends HTMLElement {
  readonly #id = this.dataset.id ?? "";
  readonly #body = h("div", "view-stack", h("div", "placeholder"), h("div", "placeholder"));
  #view?: QueryView;

  connectedCallback(): void {
    find(this, "main").append(this.#id ? this.#body : queryTable());
    if (this.#id) find(this, ".side").append(querySideList(this.#id));
    watchOverview((reading) => (this.#id ? this.#showOne(reading) : this.#sumUp(reading)));
    offerInPalette(() => this.#view?.controls.commands ?? []);
  }

  #sumUp({ overview }: Reading): void {
    if (!overview) return;
    const push = overview.queries.filter((query) => query.push).length;
    const census = h("span", "meta clip", `${overview.queries.length - push} persistent · ${push} push`);
    refill(find(this, ".about"), census, ...troubles(overview.queries.map(conditionOf)));
  }

  #showOne(reading: Reading): void {
    reportFailure(reading, "The query cannot be read");
    const query = findQuery(reading, this.#id);
    if (this.#view) this.#view.update(reading);
    else if (query) this.#open(query, reading);
    else refill(this.#body, ...(reading.overview ? [this.#missing()] : []));
  }

  #open(query: Query, reading: Reading): void {
    const tab = new URLSearchParams(location.search).get("tab") ?? "";
    // Rows are left out of the URL, as opening a link starts no query.
    const remember = (name: string) =>
      history.replaceState(null, "", name === "rows" ? location.pathname : `?tab=${name}`);
    this.#view = new QueryView(query, reading, tab === "rows" ? "" : tab, remember);
    const lineage = `${explorer().link("flow")}?${new URLSearchParams({ focus: `query:${query.id}` })}`;
    find(this, ".about").replaceWith(this.#view.about);
    fill(
      find(this, ".actions"),
      debugButton(this, { query: query.id }),
      !query.push && linkButton(lineage, "workflow", roomy("Flow")),
      this.#view.controls.element,
    );
    fill(this.#body, this.#view.element);
  }

  #missing(): HTMLElement {
    const all = linkButton(explorer().link("queries"), "repeat", "All queries", "btn");
    return blank(`No query named ${this.#id} is running. It may have ended.`, all);
  }
}
