import { call } from "../api";
import { button, type Child, find, h } from "../dom";
import { explorer } from "../explore/explorer";
import type { ListSpec } from "../explore/filtered-list";
import { ListTable } from "../explore/list-table";
import { anchor, notReported } from "../explore/parts";
import { SideList } from "../explore/side-list";
import { notice } from "../notice";
import { offerSampleNotebook } from "../samples/dialog";
import { ConnectorDetail } from "./detail";
import { type Connector, type Report, stateBadge, stateWord, tasksRunning } from "./report";

const everyMs = 10_000;

/** The list of connectors or, with a name, one connector beside the list. */
export class ConnectorsPage extends HTMLElement {
  readonly #name = this.dataset.name ?? "";
  readonly #none = h("div", "no-connectors");
  #detail?: ConnectorDetail;
  #noConnect?: string;
  #refresh = async () => {};

  connectedCallback(): void {
    const spec: ListSpec<Connector> = {
      what: "connectors",
      name: (c) => c.name,
      link: (c) => explorer().link("connectors", c.name),
      text: (c) => [c.kind, c.class, c.state, ...(c.details?.topics ?? [])].join(" "),
      empty: () => [this.#name ? "None are listed." : this.#none],
    };
    const list = this.#name
      ? new SideList({ ...spec, current: this.#name, aside: (c) => stateWord(c.state).toLowerCase() })
      : table(spec);
    if (this.#name) this.#detail = new ConnectorDetail(this, this.#name);
    find(this, this.#name ? ".side" : "main").append(list.element);
    this.#refresh = list.follow(() => this.#load(), everyMs);
  }

  async #load(): Promise<Connector[]> {
    const route = `${explorer().route("connector-report")}?name=${encodeURIComponent(this.#name)}`;
    const { connectors, noConnect = "" } = await call<Report>("GET", route).catch((error) => {
      this.#detail?.fail(error, this.#refresh);
      throw error;
    });
    if (noConnect !== this.#noConnect) this.#showConnect(noConnect);
    const current = connectors.find((c) => c.name === this.#name);
    this.#detail?.show(current, !noConnect);
    return connectors;
  }

  #showConnect(noConnect: string): void {
    this.#noConnect = noConnect;
    this.classList.toggle("no-connect", noConnect !== "");
    if (!noConnect) {
      const add = button("btn", () => offerSampleNotebook(explorer().route("samples")), "Sample data");
      const sentence = h("p", "", "No connectors. One brings data into a topic, or takes it out.");
      this.#none.replaceChildren(sentence, ...(explorer().readOnly ? [] : [add]));
      explorer().banners.clear("connect");
      return;
    }
    const sentence =
      "Connectors run in Kafka Connect. Start one, and set ksql.connect.url on the server to its address.";
    this.#none.replaceChildren(h("p", "", sentence));
    const action = button("btn small", () => this.#refresh(), "Retry");
    const title = "This server reaches no Kafka Connect";
    explorer().banners.show("connect", notice("warning", { title, detail: noConnect, action }));
  }
}

function table(spec: ListSpec<Connector>): ListTable<Connector> {
  return new ListTable({
    ...spec,
    icon: () => "plug",
    columns: [
      { title: "State", width: 112, cell: (c) => stateBadge(c.state), sortBy: (c) => c.state },
      { title: "Tasks", width: 128, cell: (c) => (c.details ? tasksRunning(c.details) : unknown(c)) },
      { title: "Topics", width: "minmax(130px, 2fr)", cell: topicsOf },
      { title: "Error", width: "minmax(160px, 4fr)", cell: errorOf },
      { title: "Kind", width: 80, minor: true, cell: (c) => c.kind, sortBy: (c) => c.kind },
      { title: "Class", width: "minmax(150px, 2fr)", minor: true, cell: (c) => brief(c.class), sortBy: (c) => c.class },
    ],
  });
}

/** Leaves the package off a Java class that starts the text. */
function brief(text: string, classes = ""): HTMLElement {
  return Object.assign(h("span", `clip ${classes}`, text.replace(/^(?:[a-z]\w*\.)+(?=[A-Z])/, "")), { title: text });
}

/** A long list is described only in part. */
function unknown(c: Connector): HTMLElement {
  return c.details || c.unknown ? notReported() : h("span", "dim", "Open it to see");
}

function topicsOf(c: Connector): Child[] {
  const [first, ...rest] = c.details?.topics ?? [];
  if (!first) return [unknown(c)];
  return [anchor(explorer().link("topics", first), first), rest.length > 0 && h("span", "meta", `+${rest.length}`)];
}

function errorOf({ details }: Connector): Child {
  const error = details && [details, ...details.tasks].find((status) => status.error)?.error;
  return error && brief(error, "danger");
}
