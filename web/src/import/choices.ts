import { fill, find, h } from "../dom";
import { zone } from "../zone";
import type { Fix, Preview } from "./messages";

/** What the user has changed about one of the file's columns. */
export interface ColumnChoice {
  into?: string;
  type?: string;
  key?: boolean;
}

type Field = HTMLInputElement | HTMLSelectElement;

/** The values of "into" that name no source. A source's is its name in backticks. */
const [newStream, newTable] = ["create", "table"];
const nestedType = /</;

/** The dialog's form, as the options of an import. */
export class Choices {
  readonly #columns = new Map<string, ColumnChoice>();
  readonly #form: HTMLFormElement;
  readonly #into: HTMLSelectElement;
  readonly #time: HTMLSelectElement;
  #timeChosen = false;

  constructor(form: HTMLFormElement) {
    this.#form = form;
    this.#into = find(form, "[name=into]");
    this.#time = find(form, "[name=timestamp]");
    this.#time.addEventListener("change", () => {
      this.#timeChosen = true;
    });
    this.#into.addEventListener("change", () => this.#intoChanged());
  }

  get creates(): boolean {
    return [newStream, newTable].includes(this.#into.value);
  }

  get source(): string {
    return this.creates ? this.#field("name").value.trim() : this.#into.value;
  }

  /** Offers the sources, and keeps the choice unless another is given. */
  listSources(names: string[], chosen = this.#into.value): void {
    const known = new Set([...names.map(quoted), ...(chosen.startsWith("`") ? [chosen] : [])]);
    const group = h("optgroup", "", ...[...known].map((name) => new Option(name.slice(1, -1), name)));
    group.label = "Streams and tables";
    const created = [new Option("A new stream", newStream), new Option("A new table", newTable)];
    fill(this.#into, ...created, known.size > 0 && group);
    this.#into.value = chosen;
    this.#form.classList.toggle("creates", this.creates);
  }

  /** Makes a source the target, or a new stream. */
  aimAt(source?: string): void {
    const others = [...this.#into.querySelectorAll("optgroup option")].map((option) => option.textContent ?? "");
    this.listSources(others, source === undefined ? newStream : quoted(source));
  }

  /** Forgets all that was chosen for the last file, but not where it goes. */
  reset(file: File): void {
    const into = this.#into.value;
    this.#form.reset();
    this.#into.value = into;
    this.#forgetColumns();
    const stem = file.name.replace(/\.[^.]*$/, "").normalize("NFD");
    const name = stem
      .replace(/\p{M}/gu, "")
      .replace(/\W+/g, "_")
      .replace(/^_+|_+$/g, "");
    this.#field("name").value = (/^[a-z]/i.test(name) ? name : `imported_${name}`).replace(/_$/, "").toUpperCase();
    this.#field("zone").value = zone.name;
  }

  change(column: string, change: ColumnChoice): void {
    this.#columns.set(column, { ...this.#columns.get(column), ...change });
  }

  /** Sets an option. It returns the field, if the user has yet to fill that in. */
  apply({ option, value }: Fix): HTMLElement | undefined {
    if (!value) return option === "map" ? find(this.#form, ".sheet select") : this.#field(option);
    const cut = value.lastIndexOf("=");
    if (option === newStream) this.aimAt();
    else if (option === "map") this.change(value.slice(0, cut), { into: value.slice(cut + 1) });
    else if (option === "type") this.change(value.slice(0, cut), { type: value.slice(cut + 1) });
    else if (option === "skip")
      this.#field(option).value = [this.#field(option).value, value].filter(Boolean).join(", ");
    else this.#field(option).value = value;
    return undefined;
  }

  showTimes({ columns, timestamp }: Preview): void {
    const fixed = !this.creates && timestamp !== "";
    const names = fixed ? [] : (columns ?? []).map(({ name }) => name);
    const options = [new Option(fixed ? `From ${timestamp}` : "When it is imported", "none")];
    options.push(...names.map((name) => new Option(`From ${name}`, name)));
    const listed = (all: Iterable<HTMLOptionElement>) => [...all].map(({ text }) => text).join("\n");
    const { value } = this.#time;
    if (listed(options) !== listed(this.#time.options)) fill(this.#time, ...options);
    this.#time.disabled = fixed;
    this.#time.value = names.find((name) => name === value && this.#timeChosen) ?? "none";
    if (!fixed && !this.#timeChosen) this.#time.value = columns?.find(({ time }) => time)?.name ?? "none";
  }

  /** With a preview, the types are those that it shows, whatever the rest of the file has. */
  toForm(file: Blob, fileName: string, shown?: Preview): FormData {
    const form = new FormData();
    const { creates } = this;
    for (const field of this.#form.querySelectorAll<Field>("#import-options [name]")) {
      if (field.value && (creates || !field.closest(".if-new"))) form.append(field.name, field.value);
    }
    if (creates) form.append(this.#into.value, "true");
    if (this.#timeChosen) form.append("timestamp", this.#time.value);
    for (const { name, into } of (creates && shown?.columns) || []) {
      const type = shown?.into?.find((column) => column.name === into)?.type;
      if (type && !nestedType.test(type)) form.append("type", `${name}=${type}`);
    }
    for (const [name, { into, type, key }] of this.#columns) {
      if (into !== undefined) form.append("map", `${name}=${into}`);
      if (creates && type) form.append("type", `${name}=${type}`);
      if (creates && key && into !== "") form.append("key", name);
    }
    form.append("file", file, fileName);
    return form;
  }

  /** Forgets the columns that the file no longer has, as after a change of separator. It reports whether there were any. */
  keepOnly({ columns }: Preview): boolean {
    const has = (name: string) => !columns || columns.some((column) => column.name === name);
    const gone = [...this.#columns.keys()].filter((name) => !has(name));
    for (const name of gone) this.#columns.delete(name);
    const timeGone = this.#timeChosen && this.#time.value !== "none" && !has(this.#time.value);
    if (timeGone) this.#timeChosen = false;
    return timeGone || gone.length > 0;
  }

  #intoChanged(): void {
    const wasNew = this.#form.classList.contains("creates");
    this.#form.classList.toggle("creates", this.creates);
    if (!wasNew || !this.creates) this.#forgetColumns(); // A stream and a table can have the same ones.
  }

  #forgetColumns(): void {
    this.#columns.clear();
    this.#timeChosen = false;
  }

  #field(name: string): Field {
    return find<Field>(this.#form, `[name="${name}"]`);
  }
}

function quoted(name: string): string {
  return `\`${name}\``;
}
