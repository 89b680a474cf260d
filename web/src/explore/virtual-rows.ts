import { h } from "../dom";
import { refill } from "./parts";

export interface RowSpec<Row> {
  /** In pixels, as in the style sheet. */
  height: number;
  key(row: Row): string;
  /** Builds a row afresh. Only the children that differ from those on the page replace them. */
  draw(row: Row, index: number): HTMLElement;
}

const spareRows = 8;
const controls = "a[href], button";

/**
 * Rows of one height, of which only those in view exist. One row is a tab stop and the arrows lead to the rest.
 * That row is kept even out of view, so scrolling never loses the focus.
 */
export class VirtualRows<Row> {
  readonly element = h("div", "virtual-rows");
  readonly #scroller: HTMLElement;
  readonly #spec: RowSpec<Row>;
  readonly #drawn = new Map<string, HTMLElement>();
  #rows: Row[] = [];
  #indexes = new Map<string, number>();
  #stop = "";

  /** The scroller holds the element, after nothing but a sticky head. */
  constructor(scroller: HTMLElement, spec: RowSpec<Row>) {
    this.#scroller = scroller;
    this.#spec = spec;
    scroller.addEventListener("scroll", () => this.#paint(), { passive: true });
    new ResizeObserver(() => this.#paint()).observe(scroller);
    this.element.addEventListener("keydown", (event) => this.#move(event));
    this.element.addEventListener("focusin", ({ target }) => {
      this.#stop = (target as Element).closest<HTMLElement>("[data-row]")?.dataset.row ?? "";
      this.#markStops();
    });
  }

  /** The top row in view stays where it is, whatever comes or goes above it. */
  set(rows: Row[]): void {
    const { height, key } = this.#spec;
    const { scrollTop } = this.#scroller;
    const top = Math.floor(scrollTop / height);
    const anchor = scrollTop > 0 ? this.#rows[top] : undefined;
    const stopWas = this.#indexes.get(this.#stop) ?? 0;
    this.#rows = rows;
    this.#indexes = new Map(rows.map((row, i) => [key(row), i]));
    if (!this.#indexes.has(this.#stop)) this.#stop = this.#keyAt(stopWas);
    this.element.style.height = `${rows.length * height}px`;
    const shift = anchor === undefined ? 0 : (this.#indexes.get(key(anchor)) ?? top) - top;
    if (shift) this.#scroller.scrollTop = scrollTop + shift * height;
    this.#paint("afresh");
  }

  /** Makes a row the tab stop, and puts it in the middle unless it is in view. */
  reveal(key: string): void {
    const index = this.#indexes.get(key);
    if (index === undefined) return;
    this.#stop = key;
    const offset = index * this.#spec.height - this.#scroller.scrollTop;
    if (offset < 0 || offset + this.#spec.height > this.#room) this.#scroller.scrollTop += offset - this.#room / 2;
    this.#paint();
  }

  focus(index: number): void {
    this.#stop = this.#keyAt(index);
    this.#paint();
    const row = this.#drawn.get(this.#stop);
    row?.querySelector<HTMLElement>(controls)?.focus({ preventScroll: true });
    row?.scrollIntoView({ block: "nearest" });
  }

  get #room(): number {
    return this.#scroller.clientHeight - this.element.offsetTop;
  }

  #keyAt(index: number): string {
    const row = this.#rows[Math.max(0, Math.min(index, this.#rows.length - 1))];
    return row === undefined ? "" : this.#spec.key(row);
  }

  #move(event: KeyboardEvent): void {
    const page = Math.floor(this.#room / this.#spec.height);
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, Home: -Infinity, End: Infinity };
    const step = (steps as Record<string, number>)[event.key];
    if (step === undefined || event.altKey) return;
    event.preventDefault();
    this.focus((this.#indexes.get(this.#stop) ?? 0) + step);
  }

  /** Unless afresh, it draws only the rows that have come into view. */
  #paint(afresh?: "afresh"): void {
    const hadFocus = this.element.contains(document.activeElement);
    const wanted = this.#wanted();
    for (const [key, element] of this.#drawn) {
      if (wanted.has(key)) continue;
      element.remove();
      this.#drawn.delete(key);
    }
    this.#order([...wanted].map(([key, index]) => (!afresh && this.#drawn.get(key)) || this.#update(key, index)));
    this.#markStops();
    if (hadFocus && !this.element.contains(document.activeElement)) {
      this.#drawn.get(this.#stop)?.querySelector<HTMLElement>(controls)?.focus({ preventScroll: true });
    }
  }

  /** The positions of the rows that should exist, by key and in order. */
  #wanted(): Map<string, number> {
    const { height } = this.#spec;
    const first = Math.max(0, Math.floor(this.#scroller.scrollTop / height) - spareRows);
    const near = this.#rows.slice(first, first + Math.ceil(this.#scroller.clientHeight / height) + 2 * spareRows);
    const indexes = near.map((_, i) => first + i).concat(this.#indexes.get(this.#stop) ?? []);
    return new Map(indexes.sort((a, b) => a - b).map((index) => [this.#keyAt(index), index]));
  }

  #update(key: string, index: number): HTMLElement {
    const fresh = this.#spec.draw(this.#rows[index] as Row, index);
    this.#markStop(key, fresh);
    const element = this.#drawn.get(key) ?? fresh;
    if (element !== fresh) {
      this.#markStop(key, element);
      element.ariaRowIndex = fresh.ariaRowIndex;
      refill(element, ...fresh.children);
    }
    element.dataset.row = key;
    element.style.top = `${index * this.#spec.height}px`;
    this.#drawn.set(key, element);
    return element;
  }

  #markStops(): void {
    for (const [key, element] of this.#drawn) this.#markStop(key, element);
  }

  #markStop(key: string, row: HTMLElement): void {
    for (const control of row.querySelectorAll<HTMLElement>(controls)) control.tabIndex = key === this.#stop ? 0 : -1;
  }

  /** Puts the rows in reading order around the tab stop, since moving an element takes its focus away. */
  #order(elements: HTMLElement[]): void {
    const pivot = this.#drawn.get(this.#stop);
    if (!pivot || elements.every((element, i) => this.element.children[i] === element)) return;
    if (!pivot.parentNode) this.element.append(pivot);
    const at = elements.indexOf(pivot);
    pivot.before(...elements.slice(0, at));
    pivot.after(...elements.slice(at + 1));
  }
}
