import { messageOf } from "../api";
import { button, find, h, icon } from "../dom";
import { explorer } from "../explore/explorer";
import { InlineRun } from "../explore/inline-run";
import { linkButton } from "../explore/links";
import { anchor, blank, facts, notReported, refill, section } from "../explore/parts";
import { notice, readFailure } from "../notice";
import { type Connector, type Details, type Status, stateBadge, tasksRunning } from "./report";

/** The main of one connector's page. */
export class ConnectorDetail {
  readonly #name: string;
  readonly #about: HTMLElement;
  readonly #body = h("div");
  readonly #dropping: InlineRun;
  readonly #dropButton = button("btn ghost needs-link", () => this.#drop(), icon("trash-2"), "Drop");
  #connector?: Connector;
  #shown = "";
  #loadedAt = 0;

  constructor(page: HTMLElement, name: string) {
    this.#name = name;
    this.#about = find(page, ".about");
    this.#dropping = new InlineRun(name);
    this.#dropButton.hidden = true;
    if (!explorer().readOnly) find(page, ".actions").append(this.#dropButton);
    find(page, "main").append(h("div", "scroller connector", this.#dropping.element, this.#body));
  }

  /** listed says whether the server could tell which connectors there are. */
  show(connector: Connector | undefined, listed: boolean): void {
    this.#connector = connector;
    this.#loadedAt = Date.now();
    explorer().banners.clear("connector");
    const state = JSON.stringify([connector, listed]);
    if (state === this.#shown) return; // So an open trace stays open.
    this.#shown = state;
    this.#dropButton.hidden = !connector;
    const missing = blank(
      `There is no connector named ${this.#name}. It may have been dropped.`,
      linkButton(explorer().link("connectors"), "plug", "All connectors", "btn"),
    );
    refill(this.#about, ...(connector ? [stateBadge(connector.state)] : []));
    refill(this.#body, ...(connector ? sections(connector) : listed ? [missing] : []));
  }

  fail(error: unknown, retry: () => void): void {
    const failure = readFailure("The connector cannot be read", messageOf(error), retry, this.#loadedAt);
    explorer().banners.show("connector", failure);
  }

  async #drop(): Promise<void> {
    const connector = this.#connector;
    if (!connector) return;
    const dropped = await this.#dropping.askAndRun(connector.drop, {
      title: `Drop the connector ${connector.name}?`,
      details: [
        "Its tasks stop and its configuration is deleted, which this page cannot show or bring back.",
        "Its topics and their records stay.",
      ],
      action: "Drop",
    });
    if (dropped) location.assign(explorer().link("connectors"));
  }
}

function sections({ kind, class: className, details, unknown }: Connector): HTMLElement[] {
  const links = (page: string, names?: string[]) =>
    names?.map((name) => anchor(explorer().link(page, name), name)) ?? [notReported()];
  const overview = section(
    "Connector",
    [],
    facts(
      ["Kind", kind === "sink" ? "Sink: it reads topics" : "Source: it writes to topics"],
      ["Class", h("code", "", className)],
      details && ["Worker", h("code", "", details.worker)],
      ["Topics", ...links("topics", details?.topics)],
      details?.sources && ["Streams and tables", ...links("sources", details.sources)],
    ),
    details && failureView(details),
    unknown && notice("warning", { title: "The server did not describe it", detail: unknown }),
  );
  return details ? [overview, tasksView(details)] : [overview];
}

function tasksView(details: Details): HTMLElement {
  const tasks = details.tasks.map((task) => {
    const line = h("div", "row", h("b", "", `Task ${task.id}`), stateBadge(task.state));
    line.append(h("span", "meta clip", `on ${task.worker}`));
    return h("li", "", line, failureView(task));
  });
  const body = tasks.length > 0 ? h("ul", "tasks", ...tasks) : h("p", "", "It has no tasks.");
  return section("Tasks", [h("span", "meta", tasksRunning(details))], body);
}

function failureView({ error, cause, trace }: Status): HTMLElement | undefined {
  if (!error) return undefined;
  const whole = h("details", "", h("summary", "meta", "Stack trace"), h("pre", "framed", trace));
  const message = notice("error", { title: error, detail: cause && `Caused by: ${cause}` });
  return h("div", "task-failure", message, trace !== error && whole);
}
