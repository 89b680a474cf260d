import { find, setText } from "../dom";
import { zone } from "../zone";
import { backlogOf } from "./backlog";
import type { Description } from "./description";
import type { Notebook } from "./notebook";

export const spans = ["5m", "15m", "1h", "24h"];
const units: Record<string, string> = { s: "second", m: "minute", h: "hour", d: "day" };
/** The value of the option that asks for a time. No fence can hold it. */
const asksForTime = "\n";

/** The choice of where a cell's push query starts. The empty value leaves it to the default, which it names. */
export class StartFrom {
  readonly #field: HTMLElement;
  readonly #select: HTMLSelectElement;
  readonly #onChoose: (from: string) => void;
  #chosen = "";
  #description?: Description;
  #shown = "";

  constructor(field: HTMLElement, onChoose: (from: string) => void) {
    this.#field = field;
    this.#select = find(field, "select");
    this.#onChoose = onChoose;
    this.#select.addEventListener("change", () => this.#choose());
  }

  /** Without a default, the cell has nothing that starts anywhere. */
  show(chosen = "", description?: Description): void {
    this.#chosen = chosen;
    this.#description = description;
    this.#field.hidden = !description?.defaultFrom;
    if (!description?.defaultFrom) return;
    this.#offer(description);
    void this.#measure(description);
  }

  #offer({ defaultFrom = "", onTable = false, reads }: Description): void {
    const timed = !onTable && !reads?.topic;
    const values = new Set(["", "earliest", "latest", ...(timed ? spans : []), this.#chosen]);
    // Replacing the options would close the list under the user's pointer.
    const shown = JSON.stringify([[...values], defaultFrom, onTable]);
    if (shown !== this.#shown) {
      const option = (value: string) =>
        new Option(value ? nameOf(value, onTable) : `${nameOf(defaultFrom, onTable)} (default)`, value);
      this.#select.replaceChildren(...[...values].map(option), ...(timed ? [new Option("A time…", asksForTime)] : []));
    }
    this.#shown = shown;
    if (this.#select.value !== this.#chosen) this.#select.value = this.#chosen;
  }

  /** A time is found by reading from the beginning too, since ksqlDB cannot seek to one. */
  async #measure(description: Description): Promise<void> {
    const connection = this.#field.closest<Notebook>("ksql-notebook")?.loaded.connection;
    const size = connection && description.reads ? await backlogOf(connection, description.reads) : "";
    if (description !== this.#description) return;
    const from = this.#chosen || description.defaultFrom;
    const label = find(this.#field, ".backlog");
    setText(label, size && sizeNote(from, size));
    label.classList.toggle("warn", from !== "latest");
  }

  async #choose(): Promise<void> {
    const { value } = this.#select;
    if (value === asksForTime) this.#select.value = this.#chosen;
    const from = value === asksForTime ? await askForTime(instantOf(this.#chosen)) : value;
    if (from !== undefined) this.#onChoose(from);
  }
}

function sizeNote(from: string | undefined, size: string): string {
  if (from === "latest") return `Holds ${size}`;
  return from === "earliest" ? `Starts ${size} back` : `Searches ${size}`;
}

export function nameOf(from: string, onTable: boolean): string {
  if (from === "earliest") return onTable ? "Current state" : "Beginning";
  if (from === "latest") return "Now";
  const [, count, unit = ""] = from.match(/^(\d+)([smhd])$/) ?? [];
  if (count) return count === "1" ? `Last ${units[unit]}` : `Last ${count} ${units[unit]}s`;
  return timeName(from) ?? from;
}

/** A time with no offset is in UTC, as it is for the server. */
function instantOf(from: string): number | undefined {
  if (!/^\d{4}-\d\d-\d\d/.test(from)) return undefined;
  const instant = Date.parse(/T[\d:.]+$/.test(from) ? `${from}Z` : from);
  return Number.isNaN(instant) ? undefined : instant;
}

function timeName(from: string): string | undefined {
  const instant = instantOf(from);
  if (instant === undefined) return undefined;
  return `${zone.format(instant)?.replace(/(:00)?\.000$/, "")} ${zone.name}`;
}

zone.addEventListener("change", () => {
  for (const option of document.querySelectorAll<HTMLOptionElement>(".start-from option"))
    option.text = timeName(option.value) ?? option.text;
});

/** Resolves to a time in UTC, or to nothing if the user thinks better of it. */
function askForTime(initial = Date.now()): Promise<string | undefined> {
  const dialog = find<HTMLDialogElement>(document, "#start-time");
  const input = find<HTMLInputElement>(dialog, "input");
  setText(find(dialog, ".zone"), zone.name);
  input.value = zone.format(initial)?.slice(0, 19) ?? "";
  input.oninput = () => {
    const fault = `Write a time that exists in ${zone.name}, such as 2026-10-14 14:30.`;
    input.setCustomValidity(zone.parse(input.value) === undefined ? fault : "");
  };
  input.setCustomValidity("");
  find(dialog, "[data-action=cancel]").onclick = () => dialog.close("");
  dialog.returnValue = "";
  dialog.showModal();
  input.select();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      const instant = dialog.returnValue ? zone.parse(input.value) : undefined;
      resolve(instant === undefined ? undefined : new Date(instant).toISOString().replace(".000Z", "Z"));
    };
  });
}
