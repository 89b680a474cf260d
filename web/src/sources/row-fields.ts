import { h } from "../dom";
import { Choice, exampleNote, plainOptions, TextField, Tick } from "./controls";
import type { Field } from "./source";

/** What was typed for each column, by its name. One that is NULL is left out. */
export type Values = Record<string, string>;

interface Entry {
  name: string;
  /** Undefined is NULL. */
  read(): string | undefined;
}

/** A control for each column, and for each member of a STRUCT. */
export class RowFields {
  readonly element = h("div", "form-grid row-fields");
  readonly #entries: Entry[];

  /** fields has each column followed by what is inside it. */
  constructor(fields: Field[]) {
    this.#entries = this.#entriesOf(fields, []);
  }

  read(): Values {
    return valuesOf(this.#entries);
  }

  #entriesOf(fields: Field[], path: string[]): Entry[] {
    return withMembers(fields, path.length).map(([field, ...members]) => {
      const names = [...path, field.name];
      const line = h("div", "form-line");
      const label = h("span", "row", h("span", "mono clip", field.name), typeOf(field));
      label.style.setProperty("--depth", String(field.depth));
      this.element.append(h("div", "form-row", label, line));
      if (field.type !== "STRUCT") return { name: field.name, read: control(field, names.join("->"), line) };
      const inside = this.#entriesOf(members, names);
      const read = () =>
        inside.some((one) => one.read() !== undefined) ? JSON.stringify(valuesOf(inside)) : undefined;
      return { name: field.name, read };
    });
  }
}

export function typeOf({ type, role }: Field): HTMLElement {
  return h("span", "type", type, role && h("b", "", ` ${role}`));
}

/** Splits fields before each one that is at a depth. */
export function withMembers(fields: Field[], depth: number): [Field, ...Field[]][] {
  const groups: [Field, ...Field[]][] = [];
  for (const field of fields) {
    if (field.depth === depth) groups.push([field]);
    else groups.at(-1)?.push(field);
  }
  return groups;
}

function valuesOf(entries: Entry[]): Values {
  const all = entries.map(({ name, read }) => [name, read()]);
  return Object.fromEntries(all.filter(([, value]) => value !== undefined));
}

function control({ type, role }: Field, label: string, line: HTMLElement): Entry["read"] {
  const required = role === "PRIMARY KEY";
  if (type === "BOOLEAN") {
    const truth = new Choice(label, [
      ...(required ? [] : [["", "NULL"] as [string, string]]),
      ...plainOptions("true", "false"),
    ]);
    line.append(truth.element);
    return () => truth.value || undefined;
  }
  const text = new TextField(label, required ? "" : "NULL");
  line.append(text.element);
  const empty = new Tick("Empty, not NULL");
  if (type === "STRING" || type === "BYTES") {
    empty.input.ariaLabel = `${label}: Empty, not NULL`;
    line.append(empty.element);
    line.addEventListener("input", () => {
      empty.input.disabled = text.value !== "";
      text.input.placeholder = empty.on ? '""' : required ? "" : "NULL";
    });
  }
  line.append(exampleNote(type));
  return () => text.value || (empty.on ? "" : undefined);
}
