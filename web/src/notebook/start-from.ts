import { find } from "../dom";
import type { Description } from "./description";

const names: Record<string, string> = { earliest: "Beginning", latest: "Now" };

/** The choice of where a cell's push query starts. The empty value leaves it to the default, which it names. */
export class StartFrom {
  readonly #field: HTMLElement;
  readonly #select: HTMLSelectElement;
  #shown = "";

  constructor(field: HTMLElement, onChoose: (from: string) => void) {
    this.#field = field;
    this.#select = find(field, "select");
    this.#select.addEventListener("change", () => onChoose(this.#select.value));
  }

  /** Without a default, the cell has nothing that starts anywhere. */
  show(chosen = "", description?: Description): void {
    const fallback = description?.defaultFrom ?? "";
    // Replacing the options would close the list under the user's pointer.
    if (this.#shown === `${chosen}/${fallback}`) return;
    this.#shown = `${chosen}/${fallback}`;
    this.#field.hidden = !fallback;
    if (!fallback) return;
    const values = new Set(["", ...Object.keys(names), chosen]);
    const label = (value: string) => (value ? (names[value] ?? value) : `${names[fallback]} (default)`);
    this.#select.replaceChildren(
      ...[...values].map((value) => new Option(label(value), value, false, value === chosen)),
    );
  }
}
