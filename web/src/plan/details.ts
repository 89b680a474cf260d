import { url } from "../api";
import { h, icon } from "../dom";
import { highlight } from "../editor/ksql-language";
import { anchor, type Fact, facts, notReported, refill } from "../explore/parts";
import { count, counted, plural } from "../format";
import { tool } from "../graph/pan-zoom";
import type { Figures } from "./figures";
import { kinds, type Step } from "./plan";

export interface DetailsContext {
  /** The path of the connection's pages. */
  base: string;
  /** The query has been started, so it has figures to report or not, and its sink exists. */
  started: boolean;
  close(): void;
}

/** All that is known of one step. */
export class Details {
  readonly element = h("section", "step-details");
  readonly #step: Step;
  readonly #started: boolean;
  readonly #figures = h("div");

  constructor(step: Step, context: DetailsContext) {
    const [title, sign] = kinds[step.kind];
    this.#step = step;
    this.#started = context.started;
    this.element.ariaLabel = `Details of the ${title.toLowerCase()} step`;
    this.element.append(
      h(
        "header",
        "row",
        icon(sign),
        h("b", "", title),
        h("span", "meta", step.caption),
        tool("x", "Close the details", context.close),
      ),
      h("div", "", facts(...factsOf(step, context)), this.#figures),
      columnsOf(step),
    );
  }

  paint(figures: Figures): void {
    if (!this.#started) return;
    const step = this.#step;
    const figure = (n?: number) => (n === undefined ? notReported() : count(n));
    const losses = figures.losses(step);
    const list = facts(
      ["Rows in", figure(figures.taken(step))],
      ["Rows out", figure(figures.emitted(step))],
      ["Not passed on", losses ? losses.join(", ") || "None" : notReported()],
      (step.kind === "source" || step.internalTopics) && ["Lag", figure(figures.lag(step))],
    );
    refill(this.#figures, list);
  }
}

function factsOf(step: Step, { base, started }: DetailsContext): Fact[] {
  const { kind, relation, topic, internalTopics, state } = step;
  const names = (all: string[]) => all.map((name) => h("code", "", name));
  const link = (section: string, name: string) =>
    kind === "source" || started
      ? anchor(url(`${base}/${section}/${encodeURIComponent(name)}`), name)
      : h("code", "", name);
  return [
    relation !== undefined && [kind === "source" ? "Reads" : "Writes", link("sources", relation)],
    topic !== undefined && ["Topic", link("topics", topic)],
    ...(step.facts ?? []).map(({ label, text, sql }): Fact => [label, sql ? h("code", "", ...highlight(sql)) : text]),
    internalTopics
      ? [plural(internalTopics.length, "Internal topic"), ...names(internalTopics)]
      : kind === "repartition" && ["Internal topic", "None"],
    state && [plural(state.stores.length, "State store"), ...names(state.stores)],
  ];
}

function columnsOf({ columns }: Step): HTMLElement {
  const rows = columns.map(({ name, type, role, holds }) =>
    h(
      "tr",
      "",
      h("td", "mono", name, holds && h("span", "dim", ` = ${holds}`)),
      h("td", "type", type, role && h("b", "", ` ${role}`)),
    ),
  );
  return h(
    "div",
    "",
    h("table", "", h("caption", "dim", `Gives ${counted(rows.length, "column")}`), h("tbody", "", ...rows)),
  );
}
