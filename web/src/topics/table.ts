import { arrange, type Child, find, h } from "../dom";
import { spelled, spelledValue, windowText } from "./datum";
import { timeText } from "./times";
import type { Formats, TopicRecord } from "./wire";

/** The rows of records, of which one can be the current. Rows that stay are left as they are, where they are. */
export class RecordTable {
  readonly element: HTMLElement;
  readonly scroller: HTMLElement;
  current?: TopicRecord;
  readonly #body: HTMLElement;
  #rows = new Map<TopicRecord, HTMLElement>();

  constructor(root: HTMLElement, clicked: (record: TopicRecord) => void) {
    this.element = find(root, ".record-grid");
    this.scroller = find(root, ".record-scroller");
    this.#body = find(this.element, "tbody");
    this.#body.addEventListener("click", ({ target }) => {
      for (const [record, row] of this.#rows) if (row.contains(target as Node)) clicked(record);
    });
  }

  show(records: TopicRecord[], formats: Formats, holdStill: boolean): void {
    const anchor = records.map((record) => this.#rows.get(record)).find(Boolean);
    const top = anchor?.offsetTop ?? 0;
    const scrolled = this.scroller.scrollTop;
    this.#rows = new Map(records.map((record) => [record, this.#rows.get(record) ?? draw(record, formats)]));
    arrange(this.#body, [...this.#rows.values()]);
    if (!anchor) {
      const windowed = Boolean(formats.window) || records.some(({ key }) => key?.window);
      if (holdStill) this.element.classList.toggle("windowed", windowed);
      this.scroller.scrollTop = 0;
    } else if (holdStill) this.scroller.scrollTop = scrolled + anchor.offsetTop - top;
    this.#mark();
  }

  /** Draws each row again, as after a change of zone. */
  redraw(formats: Formats): void {
    for (const [record, row] of this.#rows) row.replaceChildren(...draw(record, formats).children);
  }

  select(record: TopicRecord, block: ScrollLogicalPosition = "nearest"): void {
    this.current = record;
    this.#mark();
    this.reveal(record, block);
  }

  reveal(record: TopicRecord | undefined, block: ScrollLogicalPosition): void {
    if (record) this.#rows.get(record)?.scrollIntoView({ block });
  }

  /** It goes by place, since reading the records again makes new ones. */
  #mark(): void {
    const id = this.current && idOf(this.current);
    this.element.removeAttribute("aria-activedescendant");
    for (const [record, row] of this.#rows) {
      row.ariaSelected = row.id === id ? "true" : null;
      if (row.id !== id) continue;
      this.current = record;
      this.element.setAttribute("aria-activedescendant", id);
    }
  }
}

function idOf({ partition, offset }: TopicRecord): string {
  return `record-${partition}-${offset}`;
}

function draw(record: TopicRecord, formats: Formats): HTMLElement {
  const { partition, offset, key, headers = [], moreHeaders } = record;
  const time = timeText(record.time);
  const cells: Child[][] = [
    [String(partition)],
    [String(offset)],
    [h("span", "dim", time.slice(0, -12)), time.slice(-12)],
    [...spelled(key, formats.key), key?.window && h("span", "dim", ` ${windowText(key.window)}`)],
    spelledValue(record, formats.value),
    [
      ...headers.flatMap(({ name, value }, i) => [h("span", "dim", `${i ? ", " : ""}${name}=`), ...spelled(value)]),
      !!moreHeaders && "…",
    ],
  ];
  const row = h("tr", "", ...cells.map((parts) => h("td", "", ...parts)));
  row.id = idOf(record);
  return row;
}
