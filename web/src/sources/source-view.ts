import { fill, h } from "../dom";
import { explorer } from "../explore/explorer";
import type { Reading } from "../explore/overview";
import { Tabs } from "../tabs";
import { About } from "./about";
import { deleteKeyForm } from "./delete-key";
import { InsertForm } from "./insert-form";
import { QueryForm } from "./query-form";
import { Sample } from "./sample";
import type { Description } from "./source";

interface Tab {
  label: string;
  content: HTMLElement;
  opened?(): void;
}

/** The tabs of a source, for as long as its definition stays the same. The address names the open one after its #. */
export class SourceView {
  readonly element: HTMLElement;
  readonly #all = new Map<string, Tab>();
  readonly #tabs: Tabs<string>;
  readonly #about: About;
  readonly #sample: Sample;
  readonly #running: { dispose(): void }[];
  /** The user has written to the source since its sample was read. */
  #sampleIsOld = false;

  /** shared is for a cluster that others depend on, where a filter does not read a sample to suggest values. */
  constructor(source: Description, shared: boolean) {
    this.#sample = new Sample(source);
    this.#about = new About(source, this.#sample.element);
    const query = new QueryForm(source, shared, (field) => {
      if (!shared && !this.#sample.started) this.#sample.read();
      return this.#sample.valuesOf(field);
    });
    this.#running = [this.#sample, query];
    this.#all.set("overview", { label: "Overview", content: this.#about.element, opened: () => this.#renewSample() });
    this.#all.set("query", { label: "Build a query", content: query.element, opened: () => query.update() });
    if (!explorer().readOnly && !source.noWrite) this.#addWriting(source);

    this.#tabs = new Tabs(new Map([...this.#all].map(([name, { label }]) => [name, label])), (name) => this.open(name));
    this.#tabs.panel.className = "scroller";
    fill(this.#tabs.panel, ...[...this.#all.values()].map(({ content }) => content));
    const why = !explorer().readOnly && source.noWrite;
    const bar = h("div", "source-tabs row", this.#tabs.element, why && h("span", "meta clip end", why));
    this.element = h("div", "source-view", bar, this.#tabs.panel);
    this.open(location.hash.slice(1));
  }

  get labels(): [name: string, label: string][] {
    return [...this.#all].map(([name, { label }]) => [name, label]);
  }

  open(wanted: string): void {
    const name = this.#all.has(wanted) ? wanted : "overview";
    history.replaceState(null, "", name === "overview" ? location.pathname : `#${name}`);
    this.#tabs.select(name);
    for (const [other, { content }] of this.#all) content.hidden = other !== name;
    this.#all.get(name)?.opened?.();
  }

  show(reading: Reading): void {
    this.#about.show(reading);
  }

  dispose(): void {
    for (const part of this.#running) part.dispose();
  }

  #addWriting(source: Description): void {
    const written = () => {
      this.#sampleIsOld ||= this.#sample.started;
    };
    const insert = new InsertForm(source);
    insert.addEventListener("written", written);
    this.#running.push(insert);
    this.#all.set("insert", { label: "Insert a row", content: insert.element, opened: () => insert.update() });
    if (source.kind === "table")
      this.#all.set("delete", { label: "Delete a key", content: deleteKeyForm(source, written) });
  }

  #renewSample(): void {
    if (this.#sampleIsOld) this.#sample.read();
    this.#sampleIsOld = false;
  }
}
