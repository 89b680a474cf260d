import { fill, find, setText } from "../dom";
import { highlight } from "../editor/ksql-language";
import type { Choices, Formats } from "./wire";

/**
 * The choice of partition, filter and formats, which it keeps in the page's address. It dispatches "select" when other
 * records are wanted, "reformat" when the same are wanted in another format, and "seek".
 */
export class Toolbar extends EventTarget {
  readonly #element: HTMLElement;
  readonly #chosen = new URLSearchParams(location.search);
  #choices: Choices = { declared: [], guessed: {} };

  constructor(root: HTMLElement) {
    super();
    this.#element = find(root, ".topic-tools");
    for (const name of ["partition", "source", "key", "value"]) {
      this.control(name).addEventListener("change", () => this.#picked(name));
    }
    this.#onSubmit("seek", () => this.dispatchEvent(new Event("seek")));
    this.#onSubmit("where", () => this.#picked("where"));
    const [by, seek, where] = [this.control("by"), this.control("seek"), this.control("where")];
    by.addEventListener("change", () => {
      seek.placeholder = by.value === "Time" ? "Seek: paste a time" : "Seek: an offset";
    });
    const coloured = find(this.#element, ".where code");
    const colour = () => fill(coloured, ...highlight(where.value));
    where.addEventListener("input", colour);
    where.addEventListener("scroll", () => coloured.scrollTo(where.scrollLeft, 0));
    where.value = this.where;
    colour();
  }

  /** Some are selects, which have all that is asked of them here. */
  control(name: string): HTMLInputElement {
    return find(this.#element, `[name=${name}]`);
  }

  get where(): string {
    return this.#chosen.get("where") ?? "";
  }

  get partition(): number | undefined {
    return this.#chosen.has("partition") ? Number(this.#chosen.get("partition")) : undefined;
  }

  get formats(): Formats {
    const [key, window] = this.#format("key").format.split(" ");
    return { source: this.#declared?.source, key, window, value: this.#format("value").format };
  }

  offer(partitions: number, choices: Choices): void {
    this.#choices = choices;
    const numbers = Array.from({ length: partitions }, (_, p) => new Option(String(p)));
    fill(this.control("partition"), new Option("All", ""), ...numbers);
    const source = this.control("source");
    fill(source, ...choices.declared.map(({ source }) => new Option(source)));
    (source.parentElement as HTMLElement).hidden = choices.declared.length < 2;
    this.#paint();
  }

  /** Changes a choice without dispatching. An empty value withdraws it. */
  choose(name: string, value: string): void {
    if (value) this.#chosen.set(name, value);
    else this.#chosen.delete(name);
    this.#chosen.delete("offset");
    history.replaceState(null, "", this.#chosen.size ? `?${this.#chosen}` : location.pathname);
    if (name === "where" && !value) this.control(name).form?.reset();
    this.control("where").dispatchEvent(new Event("input"));
    this.#paint();
  }

  get #declared(): Formats | undefined {
    const { declared } = this.#choices;
    return declared.find(({ source }) => source === this.#chosen.get("source")) ?? declared[0];
  }

  /** A key's format is followed by its windowing, as in the select. */
  #default(side: "key" | "value") {
    const from = this.#declared?.[side] ? this.#declared : this.#choices.guessed;
    const format = [from[side] ?? "MIXED", side === "key" && from.window].filter(Boolean).join(" ");
    return { format, source: from.source };
  }

  #format(side: "key" | "value") {
    const format = this.#chosen.get(side);
    if (format) return { format, origin: "chosen", why: "You chose this format" };
    const { source, ...given } = this.#default(side);
    if (source) return { ...given, origin: "declared", why: `${source} declares this format` };
    return { ...given, origin: "guess", why: "Guessed from the newest records. Choose another if it is wrong." };
  }

  #picked(name: string): void {
    const value = this.control(name).value.trim();
    const asGiven = (name === "key" || name === "value") && value === this.#default(name).format;
    this.choose(name, asGiven ? "" : value);
    this.dispatchEvent(new Event(name === "partition" || name === "where" ? "select" : "reformat"));
  }

  #paint(): void {
    this.control("partition").value = this.#chosen.get("partition") ?? "";
    this.control("source").value = this.#declared?.source ?? "";
    for (const side of ["key", "value"] as const) {
      const { format, origin, why } = this.#format(side);
      const select = this.control(side);
      select.value = format;
      (select.parentElement as HTMLElement).title = why;
      setText(find(this.#element, `#${side}-origin`), origin);
    }
  }

  #onSubmit(name: string, action: () => void): void {
    this.control(name).form?.addEventListener("submit", (event) => {
      event.preventDefault();
      action();
    });
  }
}
