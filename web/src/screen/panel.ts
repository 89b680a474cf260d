import { fill, h, setText } from "../dom";
import type { Part } from "../watch/messages";
import type { Box } from "./layout";

/** A panel's frame. By itself it shows prose. */
export class Panel {
  readonly element = h("section", "panel");
  part: Part;
  protected readonly heading = h("h2", "clip");
  protected readonly head = h("header", "row", this.heading);
  protected readonly room = h("div", "room");
  #html?: string;

  constructor(part: Part) {
    this.part = part;
    fill(this.element, this.head, this.room);
  }

  get title(): string {
    const { attrs, queries } = this.part;
    return attrs.title || (queries ? queries[0]?.sources?.join(", ") || "Query" : "Note");
  }

  show(part: Part): void {
    this.part = part;
    setText(this.heading, this.title);
    this.element.ariaLabel = this.title;
    if (part.html === undefined) return;
    this.head.hidden = !part.attrs.title;
    if (part.html === this.#html) return;
    this.#html = part.html;
    this.room.classList.add("prose");
    this.room.tabIndex = 0;
    this.room.innerHTML = part.html; // The server's renderer escapes raw HTML and drops script links.
  }

  place(box: Box): void {
    for (const [name, value] of Object.entries(box)) this.element.style.setProperty(`--${name}`, String(value));
  }

  dispose(): void {
    this.element.remove();
  }
}
