import { call } from "../api";
import { cause } from "../cause";
import { button, fill, find, h, icon } from "../dom";
import { explorer } from "../explore/explorer";
import type { ListSpec } from "../explore/filtered-list";
import { linkButton } from "../explore/links";
import { ListTable } from "../explore/list-table";
import { blank, refill } from "../explore/parts";
import { SideList } from "../explore/side-list";
import { notice } from "../notice";
import { entryView, kinds } from "./entry";
import { ExampleStream } from "./example-stream";
import type { Entry, Reference } from "./reference";

const maxOwnShown = 4;

/** The function reference: the list of all or, with a name, one function beside the list. */
export class FunctionsPage extends HTMLElement {
  readonly #name = this.dataset.name ?? "";
  readonly #stream = new ExampleStream();
  readonly #body = h("div", "scroller function");
  /** The connection's own functions, which the long list would bury. */
  readonly #own = h("span", "own-functions");
  #shown = "";
  #refresh = async () => {};

  connectedCallback(): void {
    const spec: ListSpec<Entry> = {
      what: "functions",
      name: (f) => f.name,
      link: (f) => explorer().link("functions", f.name),
      text: (f) => `${f.kind} ${f.category} ${f.doc ?? ""}`,
      empty: () => ["This server lists no functions."],
    };
    const list = this.#name ? this.#sideList(spec) : table(spec);
    if (list instanceof ListTable) list.tools.append(this.#own);
    find(this, "main").append(this.#name ? this.#body : list.element);
    this.#refresh = list.follow(() => this.#load());
    addEventListener("focus", this.#refresh); // A local function may have been edited.
  }

  #sideList(spec: ListSpec<Entry>): SideList<Entry> {
    const list = new SideList({
      ...spec,
      current: this.#name,
      group: (f) => (f.own ? undefined : f.category),
      aside: (f) => f.own && (f.local ? "local" : "UDF"),
    });
    find(this, ".side").append(list.element);
    return list;
  }

  async #load(): Promise<Entry[]> {
    const { functions, stream, unread, faults } = await call<Reference>("GET", explorer().route("function-reference"));
    const action = button("btn small", () => this.#refresh(), "Retry");
    const title = "These are the built-in functions. The server did not list its own";
    if (unread) explorer().banners.show("functions", notice("warning", { title, detail: cause(unread), action }));
    else explorer().banners.clear("functions");
    const broken = { title: "Some local functions cannot be used", detail: faults?.join("\n") };
    if (faults) explorer().banners.show("local", notice("warning", broken));
    else explorer().banners.clear("local");
    this.#showOwn(functions.filter((f) => f.own));
    this.#stream.update(stream);
    if (this.#name && !(unread && this.#shown)) this.#show(functions.find((f) => f.name === this.#name));
    return functions;
  }

  #showOwn(own: Entry[]): void {
    const links = own
      .slice(0, maxOwnShown)
      .map(({ name }) => Object.assign(h("a", "mono clip", name), { href: explorer().link("functions", name) }));
    const more = own.length > links.length && h("span", "meta", `and ${own.length - links.length} more`);
    const label = own[0] && h("span", "meta", own[0].local ? "Local" : "UDFs");
    refill(this.#own, h("span", "row", label, ...links, more));
  }

  /** Once shown, an entry stays until it changes, with what has been typed into its examples. */
  #show(entry?: Entry): void {
    const text = JSON.stringify(entry ?? null);
    if (text === this.#shown) return;
    this.#shown = text;
    if (!entry) {
      const detail =
        "A ksqlDB server lists a UDF once it has loaded its jar, which takes a restart. " +
        "The embedded engine reads local functions from the workspace's functions folder.";
      const all = linkButton(explorer().link("functions"), "square-function", "All functions", "btn");
      fill(this.#body, blank(`This connection has no function ${this.#name}. ${detail}`, all));
      return;
    }
    const { title, sign } = kinds[entry.kind];
    const category = (entry.own || entry.kind === "SCALAR") && h("span", "meta roomy", entry.category);
    fill(find(this, ".about"), h("span", "badge", icon(sign), title), category);
    fill(this.#body, ...entryView(entry, this.#stream));
  }
}

function table(spec: ListSpec<Entry>): ListTable<Entry> {
  const clipped = (text = "") => Object.assign(h("span", "clip", text), { title: text });
  return new ListTable({
    ...spec,
    icon: (f) => kinds[f.kind].sign,
    columns: [
      { title: "Kind", width: 104, cell: (f) => kinds[f.kind].title, sortBy: (f) => f.kind },
      { title: "Category", width: 164, cell: (f) => clipped(f.category), sortBy: (f) => f.category },
      { title: "What it gives", width: "minmax(200px, 6fr)", cell: (f) => clipped(f.doc?.replaceAll("`", "")) },
    ],
  });
}
