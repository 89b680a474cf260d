import { find, setText } from "../dom";
import { count } from "../format";
import type { Canvas } from "./canvas";
import { describe } from "./describe";
import type { FlowNode } from "./lineage";

/** Finds nodes by name or condition, as a browser finds text. Enter goes to the next, and ↓ into the graph. */
export class Finder {
  readonly #input: HTMLInputElement;
  readonly #tally: HTMLElement;
  readonly #canvas: Canvas;
  readonly #draw: (id: string) => void;
  #nodes: FlowNode[] = [];
  #matches: string[] = [];
  #current?: string;

  /** draw is asked to bring in a node that the canvas lacks. */
  constructor(field: HTMLElement, canvas: Canvas, draw: (id: string) => void) {
    this.#input = find(field, "input");
    this.#tally = find(field, "[role=status]");
    this.#canvas = canvas;
    this.#draw = draw;
    this.#input.addEventListener("input", () => this.#start());
    this.#input.addEventListener("keydown", (event) => this.#press(event));
  }

  update(nodes: FlowNode[]): void {
    this.#nodes = nodes;
    const text = this.#input.value.trim().toLowerCase();
    const fits = (node: FlowNode) => node.name.toLowerCase().includes(text) || describe(node, {}).condition === text;
    const found = text ? nodes.filter(fits) : [];
    const rank = ({ name }: FlowNode) => Number(name.toLowerCase() !== text);
    this.#matches = found.sort((a, b) => rank(a) - rank(b)).map(({ id }) => id);
    this.#paint();
  }

  search(text: string): void {
    this.#input.value = text;
    this.#input.focus();
    this.#start();
  }

  #start(): void {
    this.#current = undefined;
    this.update(this.#nodes);
    this.#goTo(this.#matches.find((id) => this.#canvas.has(id)));
  }

  #press(event: KeyboardEvent): void {
    if (event.key === "Enter") {
      const at = this.#matches.indexOf(this.#current ?? "");
      const next = this.#matches.at((event.shiftKey ? Math.max(at, 0) - 1 : at + 1) % this.#matches.length);
      if (next && !this.#canvas.has(next)) this.#draw(next);
      this.#goTo(next);
    } else if (event.key === "ArrowDown" && this.#current) {
      event.preventDefault();
      this.#canvas.focus(this.#current);
    }
  }

  #goTo(id: string | undefined): void {
    this.#current = id;
    this.#paint();
    if (id) this.#canvas.reveal(id);
  }

  #paint(): void {
    const at = this.#matches.indexOf(this.#current ?? "") + 1;
    const all = count(this.#matches.length);
    setText(this.#tally, this.#input.value.trim() && (at > 0 ? `${count(at)} of ${all}` : `${all} found`));
    this.#canvas.markMatches(new Set(this.#matches), this.#current);
  }
}
