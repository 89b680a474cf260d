import { call, messageOf } from "../api";
import { cause } from "../cause";
import { find } from "../dom";
import { explorer } from "../explore/explorer";
import { notice } from "../notice";
import { poll } from "../poll";
import { type Link, LinkList } from "./link-list";
import { type LiveQuery, LiveQueryList } from "./query-list";

const everyMs = 1000;

/** Under the list of screens: the queries that they are running, and the view links. */
export class ScreensPage extends HTMLElement {
  readonly #life = new AbortController();
  readonly #queries = new LiveQueryList();
  readonly #links = new LinkList(() => this.#refresh());

  connectedCallback(): void {
    find(this, ".scroller").append(this.#queries.element, this.#links.element);
    void this.#refresh();
    poll(() => this.#refresh(), everyMs, this.#life.signal);
  }

  disconnectedCallback(): void {
    this.#life.abort();
  }

  async #refresh(): Promise<void> {
    const { banners } = explorer();
    try {
      const queries = await call<LiveQuery[]>("GET", explorer().route("live-queries"));
      this.#queries.show(queries);
      this.#links.show(await call<Link[]>("GET", explorer().route("links")));
      banners.clear("screens");
    } catch (error) {
      banners.show(
        "screens",
        notice("error", { title: "The lists are not up to date", detail: cause(messageOf(error)) }),
      );
    }
  }
}
