import { setText } from "../dom";
import type { Link } from "./layout";
import type { Route } from "./route";

export function svg<Tag extends keyof SVGElementTagNameMap>(tag: Tag, classes = ""): SVGElementTagNameMap[Tag] {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  if (classes) element.setAttribute("class", classes);
  return element;
}

/** An arrow with a label over it and another under it. Its element takes the classes "on" and "idle". */
export class Edge implements Link {
  readonly from: string;
  readonly to: string;
  readonly element = svg("g", "edge");
  /** These are apart from the element, so that no other arrow is drawn over them. */
  readonly labels = svg("g");
  readonly #line = svg("path", "line");
  readonly #tip = svg("path", "tip");
  readonly #over = svg("text", "over");
  readonly #under = svg("text", "under");

  constructor({ from, to }: Link) {
    this.from = from;
    this.to = to;
    this.element.append(this.#line, this.#tip);
    this.labels.append(this.#over, this.#under);
  }

  draw({ path, tip, label }: Route): void {
    this.#line.setAttribute("d", path);
    this.#tip.setAttribute("d", `M${tip.x} ${tip.y}l-7-4v8z`);
    for (const text of [this.#over, this.#under]) text.setAttribute("x", `${label.x}`);
    this.#over.setAttribute("y", `${label.y - 7}`);
    this.#under.setAttribute("y", `${label.y + 16}`);
  }

  label(over: string, under = ""): void {
    setText(this.#over, over);
    setText(this.#under, under);
  }
}
