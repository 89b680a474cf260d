import { h } from "../dom";
import { perSecond } from "../explore/overview";
import { count } from "../format";
import { Graph } from "../graph/graph";
import { route } from "../graph/route";
import { Card } from "./card";
import { Details, type DetailsContext } from "./details";
import { Figures } from "./figures";
import type { Step } from "./plan";

const grid = { width: 136, height: 96, gapX: 62, gapY: 32 };
/** Larger counts would not fit between two steps. The details have every digit. */
const compactFrom = 10_000_000;
const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 4 });

/** The steps of one plan as a graph, over the details of the one that is selected. */
export class Drawing {
  readonly element = h("div", "plan-drawing");
  readonly figures: Figures;
  readonly #graph = new Graph({ label: "Steps of the plan", grid, tight: true });
  readonly #cards: Card[];
  readonly #context: DetailsContext;
  #selected?: Card;
  #details?: Details;

  constructor(steps: Step[], context: Omit<DetailsContext, "close">) {
    this.figures = new Figures(steps);
    this.#context = { ...context, close: () => this.#close() };
    this.#cards = steps.map((step) => {
      const card: Card = new Card(step, () => this.#select(card === this.#selected ? undefined : card));
      return card;
    });
    this.#graph.show(
      this.#cards.map(({ element, step }, i) => ({ id: `${i}`, element, rows: step.state ? 2 : 1 })),
      steps.flatMap(({ inputs = [] }, i) => inputs.map((input) => ({ from: `${input}`, to: `${i}` }))),
    );
    for (const [i, step] of steps.entries()) if (step.state?.lookup) this.#leadIntoStore(`${step.inputs?.[1]}`, `${i}`);
    this.element.append(this.#graph.element);
    this.element.addEventListener("keydown", (event) => this.#key(event));
    this.element.addEventListener("focusin", (event) => this.#follow(event));
    this.#fitWhenShown();
    this.paint();
  }

  paint(): void {
    for (const card of this.#cards) card.paint(this.figures);
    this.#details?.paint(this.figures);
    for (const edge of this.#graph.edges) {
      const step = this.#cards[Number(edge.from)]?.step;
      const rows = this.figures.emitted(step);
      if (!step || rows === undefined) continue;
      const rate = this.figures.rate(step);
      edge.label(rows < compactFrom ? count(rows) : compact.format(rows), rate === undefined ? "–" : perSecond(rate));
      edge.element.classList.toggle("idle", rate === 0);
    }
  }

  /** A change of height, as when the details open, leaves the user's zoom alone. */
  #fitWhenShown(): void {
    let fitted = 0;
    new ResizeObserver(() => {
      const width = this.element.parentElement?.offsetWidth;
      if (!width || width === fitted) return;
      fitted = width;
      requestAnimationFrame(() => this.#graph.view.fitWidth());
    }).observe(this.element);
  }

  #leadIntoStore(table: string, join: string): void {
    const [from, to] = [this.#graph.cells.get(table), this.#graph.cells.get(join)];
    if (!from || !to) return;
    const ends = { from, to: { ...to, row: to.row + 1 }, blocked: false, fan: 0 };
    this.#graph.edge(table, join)?.draw(route(ends, grid));
  }

  #select(card: Card | undefined): void {
    this.#selected = card;
    for (const { element } of this.#cards) element.ariaPressed = String(element === card?.element);
    this.#details?.element.remove();
    this.#details = undefined;
    if (!card) return;
    this.#details = new Details(card.step, this.#context);
    this.#details.paint(this.figures);
    this.element.append(this.#details.element);
    for (const part of [this.#details.element.firstElementChild, card.element])
      part?.scrollIntoView({ block: "nearest" });
  }

  #close(): void {
    this.#selected?.element.focus();
    this.#select(undefined);
  }

  #key(event: KeyboardEvent): void {
    if (event.key !== "Escape" || !this.#selected) return;
    event.preventDefault();
    event.stopPropagation();
    this.#close();
  }

  /** Once a step is selected, the selection goes along with the keyboard's focus. */
  #follow({ target }: Event): void {
    const card = this.#cards.find(({ element }) => element === target && element.matches(":focus-visible"));
    if (card && this.#selected && card !== this.#selected) this.#select(card);
  }
}
