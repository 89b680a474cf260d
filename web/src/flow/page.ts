import { cause } from "../cause";
import { button, find, h, onActions, setText } from "../dom";
import { troubles } from "../explore/condition";
import { notebooksLink } from "../explore/links";
import { type Reading, watchOverview } from "../explore/overview";
import { blank, refill } from "../explore/parts";
import { reportFailure } from "../explore/stale";
import { isSingleKey } from "../keys";
import { Notices, notice } from "../notice";
import { offerInPalette } from "../shell/palette";
import { Canvas } from "./canvas";
import { describe } from "./describe";
import { Finder } from "./finder";
import { type Lineage, lineageOf, nameIn, pathsThrough, relatives } from "./lineage";
import { flowTable } from "./list";
import { Panel } from "./panel";
import { census, drawable } from "./scope";

/** The flow. The URL holds its focus and its view, and each change of those is a step in the history. */
export class FlowPage extends HTMLElement {
  readonly #canvas = new Canvas((id) => this.#select(id));
  readonly #finder = new Finder(find(this, ".finder"), this.#canvas, (id) => this.#go({ focus: id }));
  readonly #table = flowTable(
    () => this.#lineage,
    () => this.#reading,
  );
  readonly #notes = new Notices(h("div", "flow-notes"));
  readonly #loading = h("div", "", h("div", "placeholder"), h("div", "placeholder"));
  readonly #empty = blank("There are no topics, streams or tables yet.", notebooksLink());
  #reading: Reading = {};
  #lineage: Lineage = new Map();
  #selected?: { id: string; panel: Panel };
  #focus = "";

  connectedCallback(): void {
    find(this, "main").append(
      this.#notes.element,
      this.#loading,
      this.#empty,
      this.#canvas.element,
      this.#table.element,
    );
    onActions(this, {
      showGraph: () => this.#go({ view: "" }),
      showList: () => this.#go({ view: "list" }),
      findTrouble: ({ dataset }) => this.#find(dataset.condition ?? ""),
    });
    addEventListener("popstate", () => this.#draw());
    this.addEventListener("keydown", (event) => this.#press(event));
    offerInPalette(() => this.#selected?.panel.query?.controls.commands ?? []);
    this.#draw();
    watchOverview((reading) => {
      this.#reading = reading;
      if (reading.overview) this.#lineage = lineageOf(reading.overview);
      reportFailure(reading, "The flow cannot be drawn");
      this.#draw();
    });
  }

  #go(changes: { focus?: string; view?: string }): void {
    const address = new URL(location.href);
    for (const [name, value] of Object.entries(changes)) {
      if (value) address.searchParams.set(name, value);
      else address.searchParams.delete(name);
    }
    if (address.href !== location.href) history.pushState(null, "", address);
    this.#draw();
  }

  #draw(): void {
    const search = new URLSearchParams(location.search);
    const [focus, listed] = [search.get("focus") ?? "", search.get("view") === "list"];
    if (focus !== this.#focus) this.#canvas.reset(focus || this.#focus);
    this.#focus = focus;
    const all = [...this.#lineage.values()];
    const nodes = this.#lineage.has(focus) ? relatives(this.#lineage, focus) : all;
    const { drawn, note } = drawable(nodes, (id) => this.#canvas.has(id));

    this.#showParts(listed);
    this.#showNotes(listed ? "" : note);
    setText(find(this, ".census"), census(all));
    const conditions = all.flatMap((node) => describe(node, this.#reading).condition ?? []);
    refill(find(this, ".troubles"), ...troubles(conditions).map(troubleButton));
    if (listed) this.#table.show(nodes);
    else this.#canvas.show(drawn, this.#reading);
    this.#finder.update(all);

    const selected = this.#lineage.get(this.#selected?.id ?? "");
    if (selected && !listed) this.#selected?.panel.update(selected, this.#reading);
    else this.#deselect();
    this.#markSelection();
  }

  #showParts(listed: boolean): void {
    const { overview, error } = this.#reading;
    const some = this.#lineage.size > 0;
    this.#loading.hidden = Boolean(overview || error);
    this.#empty.hidden = !overview || some;
    this.#canvas.element.hidden = !some || listed;
    this.#table.element.hidden = !some || !listed;
    find(this, ".finder").hidden = listed;
    find(this, "[data-action=showGraph]").ariaPressed = String(!listed);
    find(this, "[data-action=showList]").ariaPressed = String(listed);
  }

  #showNotes(leftOut: string): void {
    const { overview } = this.#reading;
    const name = nameIn(this.#focus);
    const focus = this.#lineage.has(this.#focus)
      ? `Only ${name}, its ancestors and its descendants`
      : `There is no ${name} to focus on`;
    const showAll = button("btn small", () => this.#showAll(), "Show all");
    const notes = {
      focus: overview && this.#focus && notice("info", { title: focus, icon: "crosshair", action: showAll }),
      leftOut: leftOut && notice("info", { title: leftOut, aside: "Find a node to see its lineage, or use the list." }),
      topics:
        overview?.topicsError &&
        notice("warning", { title: "Topics with no source cannot be listed", detail: cause(overview.topicsError) }),
    };
    for (const [place, note] of Object.entries(notes)) {
      if (note) this.#notes.show(place, note);
      else this.#notes.clear(place);
    }
  }

  #find(text: string): void {
    this.#go({ view: "" });
    this.#finder.search(text);
  }

  #showAll(): void {
    const focus = this.#focus;
    this.#go({ focus: "" });
    this.#canvas.focus(focus); // The button has gone.
  }

  #select(id: string): void {
    const node = this.#lineage.get(id);
    if (!node || id === this.#selected?.id) return;
    this.#deselect();
    const panel = new Panel(node, this.#reading, { focus: () => this.#go({ focus: id }), close: () => this.#close() });
    this.#selected = { id, panel };
    find(this, "main").append(panel.element);
    this.#markSelection();
    this.#canvas.reveal(id);
  }

  #close(): void {
    this.#deselect();
    this.#markSelection();
  }

  #deselect(): void {
    if (this.#selected?.panel.element.matches(":focus-within")) this.#canvas.focus(this.#selected.id);
    this.#selected?.panel.dispose();
    this.#selected = undefined;
  }

  #markSelection(): void {
    this.#canvas.markSelection(this.#selected?.id, pathsThrough(this.#lineage, this.#selected?.id ?? ""));
  }

  #press(event: KeyboardEvent): void {
    if (event.defaultPrevented || !isSingleKey(event)) return;
    const id = (event.target as Element).closest<HTMLElement>(".flow-node")?.dataset.id;
    if (event.key === "f" && id) {
      this.#go({ focus: id === this.#focus ? "" : id });
    } else if (event.key === "Escape") {
      if (this.#selected) this.#close();
      else if (this.#focus) this.#showAll();
    }
  }
}

function troubleButton(badge: HTMLElement): HTMLElement {
  const element = h("button", "row", badge);
  Object.assign(element.dataset, { action: "findTrouble", condition: badge.dataset.condition });
  element.title = "Find them";
  return element;
}
