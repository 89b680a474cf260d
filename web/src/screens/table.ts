import { type Child, h } from "../dom";
import { refill, section } from "../explore/parts";

/** A titled table whose cells are replaced only when they change, so that a link or a button keeps the focus. */
export class SectionTable {
  readonly element: HTMLElement;
  readonly #headings: string[];
  readonly #body = h("tbody");
  readonly #table: HTMLElement;
  readonly #blank = h("p", "", "Loading");
  readonly #empty: string;

  /** A heading that starts with # is that of a column of numbers. */
  constructor(title: string, note: string, empty: string, headings: string[]) {
    this.#headings = headings;
    this.#empty = empty;
    const head = h("tr", "", ...headings.map((name, i) => h("th", this.#classOf(i), name.replace(/^#/, ""))));
    this.#table = h("div", "framed screens-table", h("table", "", h("thead", "", head), this.#body));
    this.#table.hidden = true;
    this.element = section(title, [h("span", "meta clip", note)], this.#table, this.#blank);
  }

  protected fill(rows: (Child | Child[])[][]): void {
    this.#table.hidden = rows.length === 0;
    this.#blank.hidden = rows.length > 0;
    this.#blank.textContent = this.#empty;
    while (this.#body.children.length > rows.length) this.#body.lastElementChild?.remove();
    for (const [r, cells] of rows.entries()) {
      const row = this.#body.children[r] ?? this.#body.appendChild(h("tr"));
      refill(row, ...cells.map((cell, i) => h("td", this.#classOf(i), ...[cell].flat())));
    }
  }

  #classOf(column: number): string {
    return this.#headings[column]?.startsWith("#") ? "numeric" : "";
  }
}
