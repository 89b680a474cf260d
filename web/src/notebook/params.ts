import { button, fill, h, icon, setText } from "../dom";
import type { Param } from "../live/messages";
import { type Notices, notice } from "../notice";

/** As in notebooks/params.go, which has the last word. */
const number = /^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$/;

/**
 * The front matter's parameters, as inputs. The URL holds the values that differ from their defaults.
 * A wrong value stays, marked, and fails the statements that use it: falling back on the default would mislead.
 */
export class Params {
  readonly #bar: HTMLElement;
  readonly #banners?: Notices;
  readonly #onChange: (name: string) => void;
  readonly #reset = button("btn ghost small", () => this.#useDefaults(), icon("rotate-ccw"), "Use defaults");
  #declared: Param[] = [];

  /** banners is told of what the URL sets in vain. A screen has none, since it knows only the parameters that it uses. */
  constructor(bar: HTMLElement, banners: Notices | undefined, onChange: (name: string) => void) {
    this.#bar = bar;
    this.#banners = banners;
    this.#onChange = onChange;
  }

  get current(): Param[] {
    const given = valuesInUrl();
    return this.#declared.map((param) => ({ ...param, value: given.get(param.name.toLowerCase()) ?? param.value }));
  }

  /** The query of a link that gives the same values, even if the defaults change. */
  get query(): URLSearchParams {
    return new URLSearchParams(this.current.map((param) => [keyOf(param), param.value]));
  }

  /** The query of a view link, and the parameters that it leaves out: they are set to what no option lists. */
  get forGuests(): { query: URLSearchParams; unlisted: string[] } {
    const changed = this.current.filter(({ value }, i) => value !== this.#declared[i]?.value);
    const listed = changed.filter(({ options, value }) => options?.includes(value));
    return {
      query: new URLSearchParams(listed.map((param) => [keyOf(param), param.value])),
      unlisted: changed.filter((param) => !listed.includes(param)).map(({ name }) => name),
    };
  }

  declare(params: Param[]): void {
    const before = this.current;
    const same = JSON.stringify(params) === JSON.stringify(this.#declared);
    this.#declared = params;
    if (!same) this.#paint();
    this.#reportStrangers();
    this.#announceSince(before);
  }

  #paint(): void {
    this.#bar.hidden = this.#declared.length === 0;
    const fields = this.current.map((param) => field(param, (value) => this.#set({ [param.name]: value })));
    fill(this.#bar, h("span", "meta", "Parameters"), ...fields, this.#reset);
    this.#offerReset();
  }

  #offerReset(): void {
    this.#reset.hidden = this.current.every(({ value }, i) => value === this.#declared[i]?.value);
  }

  #set(values: Record<string, string>): void {
    const before = this.current;
    const after = before.map((param) => ({
      ...param,
      value: Object.hasOwn(values, param.name) ? `${values[param.name]}` : param.value,
    }));
    const changed = after.filter(({ value }, i) => value !== this.#declared[i]?.value);
    const address = new URL(location.href);
    address.search = String(new URLSearchParams(changed.map((param) => [keyOf(param), param.value])));
    history.replaceState(null, "", address);
    this.#offerReset();
    this.#reportStrangers();
    this.#announceSince(before);
  }

  #useDefaults(): void {
    this.#set(Object.fromEntries(this.#declared.map(({ name, value }) => [name, value])));
    this.#paint();
    this.#bar.querySelector<HTMLElement>("input, select")?.focus();
  }

  #announceSince(before: Param[]): void {
    for (const { name, value } of this.current) {
      if (before.some((old) => old.name === name && old.value !== value)) this.#onChange(name);
    }
  }

  #reportStrangers(): void {
    const known = this.#declared.map((param) => keyOf(param).toLowerCase());
    const strangers = [...new URLSearchParams(location.search).keys()].filter(
      (key) => !known.includes(key.toLowerCase()),
    );
    const title = `The link sets ${strangers.join(", ")}, which this notebook does not declare`;
    if (strangers.length > 0) this.#banners?.show("params", notice("warning", { title }));
    else this.#banners?.clear("params");
  }
}

/** The values that the page's address gives, by the lower-case names of their parameters. */
export function valuesInUrl(): Map<string, string> {
  const given = [...new URLSearchParams(location.search)].filter(([key]) => key !== "token");
  return new Map(given.map(([key, value]) => [key.toLowerCase().replace(/^param-(?=token$)/, ""), value]));
}

/** In a URL, token is the workbench's own. */
function keyOf({ name }: Param): string {
  return name.toLowerCase() === "token" ? `param-${name}` : name;
}

function choicesOf({ type, options }: Param): string[] | undefined {
  return options ?? (type === "boolean" ? ["true", "false"] : undefined);
}

function faultOf(param: Param, value: string): string {
  const spelled = param.type === "boolean" && !param.options ? value.toLowerCase() : value;
  if (choicesOf(param)?.includes(spelled) === false) return "Not one of the choices";
  return param.type === "number" && !number.test(value) ? "Write a number, such as 100 or -2.5" : "";
}

function field(param: Param, set: (value: string) => void): HTMLElement {
  const choices = choicesOf(param);
  const control = choices ? select(choices, param.value) : input(param);
  const fault = h("span", "meta danger");
  const check = () => {
    setText(fault, faultOf(param, control.value));
    control.ariaInvalid = String(fault.textContent !== "");
  };
  control.ariaLabel = param.name;
  control.addEventListener("change", () => {
    if (param.type === "number") control.value = control.value.trim();
    check();
    set(control.value);
  });
  fault.role = "status";
  check();
  const box = h("span", `field ${param.type}`, control, choices && icon("chevron-down"));
  return h("label", "row", h("code", "", param.name), box, fault);
}

function select(choices: string[], value: string): HTMLSelectElement {
  return h(
    "select",
    "",
    ...[...new Set([...choices, value])].map((choice) => new Option(choice, choice, false, choice === value)),
  );
}

/** Not of type number, which would round a BIGINT and take a comma in some languages. */
function input({ type, value }: Param): HTMLInputElement {
  return Object.assign(h("input"), { value, inputMode: type === "number" ? "decimal" : "text", spellcheck: false });
}
