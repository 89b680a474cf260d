import { connectionPage } from "../api";
import { arrange, button, fill, fillIfChanged, h, icon, setText } from "../dom";
import { count } from "../format";
import { zone } from "../zone";
import type { Report, Sample, Stage } from "./report";
import { link, moment, spell } from "./words";

/** A card for each stage, and under them the samples of one. */
export class Stages {
  readonly #list = h("ol", "funnel-stages");
  readonly #samples = h("div", "funnel-samples");
  readonly element = h("div", "", this.#list, this.#samples);
  readonly #connection: string;
  readonly #cards = new Map<string, Card>();
  #report?: Report;
  #opened?: string;

  constructor(connection: string) {
    this.#connection = connection;
  }

  show(report: Report): void {
    this.#report = report;
    const { stages, verdict } = report;
    const most = Math.max(1, ...stages.map((stage) => stage.count ?? 0));
    const cards = stages.map((stage) => {
      const card = this.#cards.get(stage.id) ?? new Card(() => this.#toggle(stage.id));
      this.#cards.set(stage.id, card);
      card.show(stage, most, stage.id === verdict.stage, stage.id === this.#opened);
      return card.element;
    });
    arrange(this.#list, cards);
    const opened = stages.find((stage) => stage.id === this.#opened);
    fillIfChanged(this.#samples, opened?.samples && this.#table(opened.label, opened.samples));
  }

  #toggle(id: string): void {
    this.#opened = this.#opened === id ? undefined : id;
    fill(this.#samples);
    if (this.#report) this.show(this.#report);
  }

  #table(label: string, samples: Sample[]): HTMLElement {
    const causes = samples.some((sample) => sample.cause);
    const heads = ["Record", `Time (${zone.name})`, "Content", ...(causes ? ["Cause"] : [])];
    const rows = samples.map((sample) =>
      h(
        "tr",
        "",
        h("td", "", this.#place(sample)),
        h("td", "mono", moment(sample.time)),
        h("td", "mono", sample.text),
        causes && h("td", "", ...spell(sample.cause ?? [], this.#connection)),
      ),
    );
    const head = h("thead", "", h("tr", "", ...heads.map((text) => h("th", "", text))));
    return Object.assign(h("table", "", head, h("tbody", "", ...rows)), { ariaLabel: `Samples: ${label}` });
  }

  #place({ topic, partition, offset }: Sample): HTMLElement | string {
    if (!topic) return "A row of the table";
    const search = new URLSearchParams({ partition: String(partition), offset });
    const href = `${connectionPage(this.#connection, "topics", topic)}?${search}`;
    // In another tab, since leaving a notebook ends its queries.
    return Object.assign(link(href, `${topic}, partition ${partition}, offset ${offset}`), { target: "_blank" });
  }
}

class Card {
  readonly #label = h("span");
  readonly #cause = h("span", "funnel-cause", icon("triangle-alert"), "Cause");
  readonly #figure = h("strong");
  readonly #bar = h("i");
  readonly #none = h("span", "meta");
  readonly #see: HTMLButtonElement;
  readonly element: HTMLElement;

  constructor(toggle: () => void) {
    this.#see = button("funnel-link", toggle);
    const parts = [h("div", "", this.#label, this.#cause), this.#figure, h("div", "funnel-meter", this.#bar)];
    this.element = h("li", "", ...parts, this.#see, this.#none, icon("chevron-right"));
  }

  show(stage: Stage, most: number, blamed: boolean, opened: boolean): void {
    const rows = stage.count;
    setText(this.#label, stage.label);
    setText(this.#figure, rows === undefined ? "Not reported" : count(rows));
    this.element.className = blamed ? "blamed" : rows === undefined ? "unreported" : "";
    this.#cause.hidden = !blamed;
    this.#bar.style.width = rows ? `max(2px, ${(100 * rows) / most}%)` : "0";
    const verb = opened ? "Hide samples" : "See samples";
    setText(this.#see, verb);
    Object.assign(this.#see, { hidden: !stage.samples, ariaExpanded: opened, ariaLabel: `${verb}: ${stage.label}` });
    setText(this.#none, stage.samples || rows === undefined ? "" : "No samples");
  }
}
