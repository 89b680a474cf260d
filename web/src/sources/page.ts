import { call, messageOf } from "../api";
import { button, fill, find, h, icon } from "../dom";
import { debugButton } from "../explore/debug-here";
import { explorer } from "../explore/explorer";
import { linkButton, roomy } from "../explore/links";
import { type Reading, watchOverview } from "../explore/overview";
import { blank } from "../explore/parts";
import { reportFailure } from "../explore/stale";
import type { IconName } from "../icons";
import { acceptDrops, openImport } from "../import";
import { notice, readFailure } from "../notice";
import { offerInPalette } from "../shell/palette";
import type { Choice } from "../shell/picker";
import { zone } from "../zone";
import { dropSource } from "./drop";
import { sourceSideList, sourceTable } from "./lists";
import { type Description, signs } from "./source";
import { SourceView } from "./source-view";

/** The list of streams and tables. */
export class SourcesPage extends HTMLElement {
  connectedCallback(): void {
    const { element } = sourceTable();
    find(this, "main").append(element);
    fill(find(this, ".actions"), !explorer().readOnly && importButton());
    acceptDrops(element, (over) => over.closest<HTMLElement>("[data-row]")?.dataset.row);
    watchOverview(welcome);
  }
}

/** The list is never empty, as every server has its processing log. */
function welcome({ overview }: Reading): void {
  const { banners } = explorer();
  const title = "No streams or tables of your own yet";
  const detail = "Make one from a topic, import a file, or run a CREATE STREAM in a notebook.";
  const action = linkButton(explorer().link("topics"), "logs", "See the topics", "btn");
  const none = overview?.sources.every(({ name }) => name === "KSQL_PROCESSING_LOG");
  if (none) banners.show("welcome", notice("info", { title, detail, action }));
  else banners.clear("welcome");
}

/** The page of one stream or table, which may be dropped, created or changed while it is open. */
export class SourcePage extends HTMLElement {
  readonly #name = this.dataset.name ?? "";
  readonly #body = h("div", "source-view", ...Array.from({ length: 6 }, () => h("div", "placeholder")));
  #source?: Description | null;
  #view?: SourceView;
  #reading: Reading = {};
  /** What the overview last said of the source's definition. */
  #shape?: string;
  #asked = 0;

  connectedCallback(): void {
    find(this, ".side").append(sourceSideList(this.#name));
    find(this, "main").append(this.#body);
    acceptDrops(this.#body, this.#name);
    watchOverview((reading) => this.#follow(reading));
    explorer().addEventListener("stale", () => this.#load());
    addEventListener("hashchange", () => this.#view?.open(location.hash.slice(1)));
    zone.addEventListener("change", () => this.#view?.open(location.hash.slice(1)));
    offerInPalette(() => this.#commands());
    void this.#load();
  }

  #follow(reading: Reading): void {
    const isBack = this.#reading.error && !reading.error;
    this.#reading = reading;
    this.#view?.show(reading);
    if (this.#view) reportFailure(reading, "Its figures cannot be read");
    if (!reading.overview) return;
    const { kind, topic, partitions, columns, writers } =
      reading.overview.sources.find(({ name }) => name === this.#name) ?? {};
    const shape = JSON.stringify([kind, topic, partitions, columns, writers]);
    if (isBack || shape !== (this.#shape ?? shape)) void this.#load();
    this.#shape = shape;
  }

  async #load(): Promise<void> {
    const turn = ++this.#asked;
    try {
      const source = await call<Description | null>("GET", explorer().route("sources", this.#name, "description"));
      if (turn === this.#asked && JSON.stringify(source) !== JSON.stringify(this.#source)) this.#show(source);
    } catch (error) {
      if (turn !== this.#asked || this.#view) return; // What is known stays, under the banner that gives its age.
      this.#source = undefined;
      fill(this.#body);
      const retry = () => explorer().dispatchEvent(new Event("stale"));
      explorer().banners.show("source", readFailure(`${this.#name} cannot be described`, messageOf(error), retry));
    }
  }

  #show(source: Description | null): void {
    this.#source = source;
    explorer().banners.clear("source");
    this.#view?.dispose();
    this.#view = source ? new SourceView(source, this.dataset.shared !== undefined) : undefined;
    this.#view?.show(this.#reading);
    fill(this.#body, this.#view?.element ?? this.#missing());
    fill(find(this, ".about"), source ? h("span", "badge", icon(signs[source.kind]), source.kind) : undefined);
    fill(find(this, ".actions"), ...(source ? [debugButton(this, { source: source.name }), ...actions(source)] : []));
  }

  #missing(): HTMLElement {
    const list = linkButton(explorer().link("sources"), "table-2", "All streams and tables", "btn");
    return blank(`There is no stream or table named ${this.#name}. It may have been dropped.`, list);
  }

  #commands(): Choice[] {
    const [source, view] = [this.#source, this.#view];
    if (!source || !view) return [];
    return [
      ...view.labels.map(([name, label]): Choice => ({ label, icon: signs[source.kind], run: () => view.open(name) })),
      { label: `Drop ${source.name}`, icon: "trash-2", disabled: explorer().readOnly, run: () => dropSource(source) },
    ];
  }
}

function importButton(source?: string): HTMLElement {
  return action("Import a file", "upload", () => openImport(source));
}

function action(title: string, sign: IconName, run: () => void): HTMLElement {
  return Object.assign(button("btn ghost needs-link", run, icon(sign), roomy(title)), { title });
}

function actions(source: Description): (HTMLElement | false)[] {
  const flow = `${explorer().link("flow")}?focus=${encodeURIComponent(`source:${source.name}`)}`;
  return [
    Object.assign(linkButton(flow, "workflow", roomy("Flow")), { title: "Show in the flow" }),
    !explorer().readOnly && !source.noWrite && importButton(source.name),
    !explorer().readOnly && action("Drop", "trash-2", () => dropSource(source)),
  ];
}
