import { button, fill, h, icon } from "../dom";
import type { Description } from "./describe";
import type { FlowNode } from "./lineage";

/** In pixels: a letter of the name, an average one of the status, and the icon with the padding. */
const [nameLetter, statusLetter, frame] = [7.25, 6, 46];
const [narrowest, widest] = [140, 300];
/** A query's status can grow to "Behind by 40 s · lag 7,840". */
const narrowestQuery = 200;

/** The width of a node's card. It is reckoned and not measured, as there can be thousands. */
export function cardWidth({ kind, name }: FlowNode, { status }: Description): number {
  const text = Math.max(name.length * nameLetter, status.length * statusLetter);
  return Math.min(Math.max(Math.ceil(text + frame), kind === "query" ? narrowestQuery : narrowest), widest);
}

/** A node in the graph. Its shape tells its kind. */
export class Card {
  readonly element: HTMLElement;
  readonly #node: FlowNode;
  #shown = "";

  constructor(node: FlowNode, chosen: () => void) {
    this.#node = node;
    this.element = button("flow-node", chosen);
    Object.assign(this.element.dataset, { id: node.id, kind: node.kind });
    this.element.ariaPressed = "false";
  }

  show(description: Description): void {
    const shown = JSON.stringify(description);
    if (shown === this.#shown) return;
    this.#shown = shown;
    const { noun, sign, status, condition = "", tone = "" } = description;
    const { name } = this.#node;
    this.element.dataset.condition = condition;
    this.element.title = `${name}\n${status}`;
    this.element.ariaLabel = `${noun} ${name} ${status}`;
    fill(this.element, icon(sign, tone), h("b", "mono clip", name), " ", h("span", `clip ${tone}`, status));
  }
}
