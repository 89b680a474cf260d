import { h } from "../dom";
import { Tick } from "./controls";
import type { Offered } from "./source";

/** A checkbox for each field. */
export class FieldTicks {
  readonly element = h("div", "field-ticks");
  readonly #ticks: Map<Offered, Tick>;

  constructor(fields: Offered[]) {
    this.#ticks = new Map(fields.map((field) => [field, new Tick(h("span", "mono clip", field.ref))]));
    for (const [{ type }, { element }] of this.#ticks) this.element.append(Object.assign(element, { title: type }));
  }

  /** The fields that are ticked, of those that can be. */
  read(usable: (field: Offered) => boolean = () => true): string[] {
    for (const [field, { input }] of this.#ticks) input.disabled = !usable(field);
    return [...this.#ticks].filter(([, tick]) => tick.on).map(([{ ref }]) => ref);
  }
}
