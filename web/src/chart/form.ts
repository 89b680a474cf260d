import { fill, h, icon, setText } from "../dom";
import { isQuantity } from "../grid/columns";
import type { IconName } from "../icons";
import type { Header } from "../live/messages";
import { type MenuEntry, menuButton } from "../menu";
import { type Field, fieldsOf, isInstant } from "./fields";
import { candidates, chartViews, type Spec, withView, withX } from "./spec";
import { namesOf } from "./spell";
import { isWindowed } from "./windows";

const views = {
  line: { label: "Line", sign: "chart-line" },
  area: { label: "Area", sign: "chart-area" },
  bar: { label: "Bar", sign: "chart-column" },
  number: { label: "Number", sign: "hash" },
} as const;

/** The menus that choose a chart's type and columns. */
export class Form {
  readonly element = h("div", "chart-form");
  readonly #header: Header;
  readonly #choose: (spec: Spec) => void;
  #spec!: Spec;
  readonly #type = new Picker("Type", () => this.#typeEntries());
  readonly #x = new Picker("X", () => this.#xEntries());
  readonly #y = new Picker("Y", () => this.#listEntries("y"));
  readonly #series = new Picker("Series", () => this.#listEntries("series"));
  readonly #windows = new Picker("Windows", () => this.#windowEntries());

  constructor(header: Header, choose: (spec: Spec) => void) {
    this.#header = header;
    this.#choose = choose;
    this.element.role = "group";
    this.element.ariaLabel = "Chart settings";
    fill(this.element, ...[this.#type, this.#x, this.#y, this.#series, this.#windows].map(({ button }) => button));
  }

  show(spec: Spec): void {
    this.#spec = spec;
    const drawable = spec.y.length > 0;
    this.#type.show(drawable && views[spec.view].label);
    this.#x.show(drawable && spec.view !== "number" && (spec.x?.name ?? this.#noX));
    this.#y.show(drawable && namesOf(spec.y));
    this.#series.show(drawable && (namesOf(spec.series) || "None"));
    this.#windows.show(drawable && isWindowed(this.#header) && (spec.closedOnly ? "Closed only" : "All"));
  }

  get #noX(): string {
    return this.#spec.view === "bar" ? "None" : "Row number";
  }

  #typeEntries(): MenuEntry[] {
    const spec = this.#spec;
    return chartViews.map((view) =>
      this.#option(views[view].label, views[view].sign, view === spec.view, withView(this.#header, spec, view)),
    );
  }

  #xEntries(): MenuEntry[] {
    const spec = this.#spec;
    const option = (label: string, sign: IconName, x?: Field) =>
      this.#option(label, sign, x?.at === spec.x?.at, withX(this.#header, spec, x));
    const fit = candidates(fieldsOf(this.#header), spec.view, "x");
    return [...fit.map((field) => option(field.name, signOf(field), field)), option(this.#noX, "list")];
  }

  /** A column's name makes it the only one. Below the rule, one is added to those that there are, or taken away. */
  #listEntries(role: "y" | "series"): MenuEntry[] {
    const spec = this.#spec;
    const chosen = spec[role];
    const fit = candidates(fieldsOf(this.#header), spec.view, role).filter(
      ({ at }) => role === "y" || at !== spec.x?.at,
    );
    const has = (field: Field) => chosen.some(({ at }) => at === field.at);
    const set = (fields: Field[]) => ({ ...spec, [role]: fields });
    const changes = fit.flatMap((field) => {
      if (!has(field))
        return chosen.length > 0 ? this.#option(`Add ${field.name}`, "plus", false, set([...chosen, field])) : [];
      const rest = chosen.filter(({ at }) => at !== field.at);
      return rest.length > 0 ? this.#option(`Remove ${field.name}`, "minus", false, set(rest)) : [];
    });
    return [
      role === "series" && this.#option("None", "minus", chosen.length === 0, set([])),
      ...fit.map((field) => this.#option(field.name, signOf(field), has(field), set([field]))),
      changes.length > 0 && "separator",
      ...changes,
    ];
  }

  #windowEntries(): MenuEntry[] {
    const spec = this.#spec;
    return [
      this.#option("All", "circle-dashed", !spec.closedOnly, { ...spec, closedOnly: false }),
      this.#option("Closed only", "lock", spec.closedOnly, { ...spec, closedOnly: true }),
    ];
  }

  #option(label: string, sign: IconName, current: boolean, spec: Spec): MenuEntry {
    return { label, icon: current ? "check" : sign, run: () => this.#choose(spec) };
  }
}

/** A button that names a setting and its value, and opens the menu that changes it. */
class Picker {
  readonly button: HTMLElement;
  readonly #value = h("span", "clip");

  constructor(name: string, entries: () => MenuEntry[]) {
    this.button = menuButton(
      "btn ghost small",
      entries,
      h("span", "dim", name),
      " ",
      this.#value,
      icon("chevron-down"),
    );
  }

  /** False hides it. */
  show(value: string | false): void {
    this.button.hidden = value === false;
    setText(this.#value, value || "");
  }
}

function signOf(field: Field): IconName {
  if (isInstant(field)) return "clock";
  return isQuantity(field) ? "hash" : "type";
}
