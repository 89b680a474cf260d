import { button, fill, h, icon } from "../dom";
import type { Description } from "./describe";
import type { FlowNode } from "./lineage";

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
