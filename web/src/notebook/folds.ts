import { button, icon } from "../dom";
import { counted } from "../format";
import type { CellList } from "./cell-list";
import { blocksOf, levelOf } from "./places";
import { SqlCell } from "./sql-cell";

/** Lets each heading fold its section away. Folded cells still run, and nothing of it is saved. */
export class Folds {
  readonly #cells: CellList;
  readonly #folded = new WeakSet<Element>();

  constructor(cells: CellList) {
    this.#cells = cells;
  }

  toggle(heading: Element): void {
    if (!this.#folded.delete(heading)) this.#folded.add(heading);
    this.refresh();
  }

  /** Unfolds the sections that hide a heading or a cell. */
  reveal(element: HTMLElement): void {
    if (!element.hidden) return;
    const sections = [...this.#sections()].filter(([, inside]) => inside.some((block) => element.contains(block)));
    for (const [heading] of sections) this.#folded.delete(heading);
    this.refresh();
  }

  refresh(): void {
    const sections = this.#sections();
    const hidden = new Set([...sections].flatMap(([heading, inside]) => (this.#folded.has(heading) ? inside : [])));
    for (const cell of this.#cells.all) {
      const blocks = blocksOf(cell);
      for (const block of blocks) block.hidden = hidden.has(block);
      cell.hidden = blocks.length > 0 && blocks.every((block) => hidden.has(block));
    }
    for (const [heading, inside] of sections) this.#decorate(heading, inside);
  }

  /** Each heading, with the blocks up to the next heading of its level or a higher one. */
  #sections(): Map<HTMLElement, HTMLElement[]> {
    const sections = new Map<HTMLElement, HTMLElement[]>();
    let open: HTMLElement[] = [];
    for (const block of this.#cells.all.flatMap(blocksOf)) {
      const level = levelOf(block);
      if (level) open = open.filter((heading) => levelOf(heading) < level);
      for (const heading of open) sections.get(heading)?.push(block);
      if (!level) continue;
      sections.set(block, []);
      open.push(block);
    }
    return sections;
  }

  #decorate(heading: HTMLElement, inside: HTMLElement[]): void {
    const folded = this.#folded.has(heading);
    const toggle = heading.querySelector<HTMLElement>(".fold") ?? this.#addToggle(heading);
    toggle.ariaExpanded = String(!folded);
    toggle.hidden = inside.length === 0;
    const cells = inside.filter((block) => block instanceof SqlCell);
    const inState = (state: string) => cells.filter((cell) => cell.state === state).length;
    const counts = ["live", "failed"].filter(inState).map((state) => `${inState(state)} ${state}`);
    const size = cells.length > 0 ? `${counted(cells.length, "cell")} folded` : "Folded";
    heading.dataset.folded = folded ? [size, ...counts].join(" · ") : "";
  }

  #addToggle(heading: HTMLElement): HTMLElement {
    const toggle = button("btn ghost icon small fold", () => this.toggle(heading), icon("chevron-right"));
    toggle.ariaLabel = "Section";
    toggle.addEventListener("dblclick", (event) => event.stopPropagation()); // That would edit the cell.
    heading.ariaLabel = heading.textContent; // Or the button's name would be a part of it.
    heading.prepend(toggle);
    return toggle;
  }
}
