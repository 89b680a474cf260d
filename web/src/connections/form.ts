import { call, messageOf, RequestError, request, url } from "../api";
import { button, fill, find, h } from "../dom";
import { notice } from "../notice";
import { Tests } from "./verdicts";

type Values = Record<string, string>;

const parts = { ksqldb: "ksqlDB", kafka: "Kafka", "schema-registry": "Schema Registry" };
const maxFileSize = 1 << 20;

/** The home page's form, which adds a connection once its servers have answered. */
export class ConnectForm extends HTMLElement {
  readonly #form = find<HTMLFormElement>(this, "form");
  readonly #results = find(this, ".verdicts");
  readonly #tests = new Tests(find(this, "[data-action=test]"));

  connectedCallback(): void {
    for (const tab of this.#all("button[data-pane]")) tab.addEventListener("click", () => this.#open(tab.dataset.pane));
    find(this, "[data-action=test]").addEventListener("click", () => this.#tests.cancel() || this.#test());
    this.#form.addEventListener("input", (event) => this.#edited(event.target as HTMLInputElement));
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (!this.#tests.running) void this.#test(true);
    });
    const focus = () => location.hash === "#connect" && this.#reveal("ksqldb");
    addEventListener("hashchange", focus);
    focus();
  }

  #all<Found extends HTMLElement>(selector: string): Found[] {
    return [...this.querySelectorAll<Found>(selector)];
  }

  #field(name = ""): HTMLInputElement | null {
    return this.#form.querySelector(`[name="${CSS.escape(name)}"]`);
  }

  #open(pane?: string): void {
    for (const tab of this.#all("button[data-pane]")) tab.ariaPressed = String(tab.dataset.pane === pane);
    for (const fields of this.#all("fieldset[data-pane]")) fields.hidden = fields.dataset.pane !== pane;
  }

  #edited(field: HTMLInputElement): void {
    this.#tests.cancel();
    fill(this.#results);
    field.ariaInvalid = null;
    const tls = this.#field("kafka-tls");
    if (tls && field.name === "kafka-sasl" && field.value) tls.checked = true; // Or a password would go out in the clear.
    for (const fields of this.#all<HTMLFieldSetElement>("[data-if]")) {
      const chosen = this.#field(fields.dataset.if)?.value;
      fields.hidden = fields.disabled = !chosen || chosen !== (fields.dataset.is ?? chosen);
    }
    for (const tab of this.#all("button[data-pane]")) {
      tab.classList.toggle("filled", Boolean(this.#field(tab.dataset.pane)?.value.trim()));
    }
  }

  async #values(): Promise<Values> {
    const values: Values = {};
    for (const [name, value] of new FormData(this.#form)) {
      if (typeof value !== "string" && value.size > maxFileSize) throw new Error(`${value.name} is no certificate.`);
      const text = typeof value === "string" ? value : await value.text();
      if (text) values[name] = text;
    }
    return values;
  }

  async #test(thenAdd = false): Promise<void> {
    try {
      const values = await this.#values();
      const slots = Object.entries(parts)
        .filter(([part]) => values[part]?.trim())
        .map(([part, label]) => ({ part, label, element: h("div") }));
      fill(this.#results, ...slots.map(({ element }) => element));
      const works = await this.#tests.run(slots, (signal) => request("POST", "/verdicts", values, { signal }));
      if (thenAdd && works) await this.#add(values);
      // A server may be down for now, or a user may lack a right that is not needed.
      else if (thenAdd && slots[0]?.element.isConnected) this.#offerAnyway(values);
    } catch (error) {
      this.#refused(error);
    }
  }

  #offerAnyway(values: Values): void {
    const add = () => this.#add(values).catch((error) => this.#refused(error));
    this.#results.append(button("btn small", add, "Add it anyway"));
  }

  async #add(values: Values): Promise<void> {
    const { name } = await call<{ name: string }>("POST", "/connections", values);
    location.assign(url(`/connections/${name}/`));
  }

  #refused(error: unknown): void {
    const field = error instanceof RequestError ? this.#reveal(error.key) : null;
    const label = field?.labels?.[0]?.firstChild?.textContent?.trim();
    if (field) field.ariaInvalid = "true";
    fill(this.#results, notice("error", { title: label ? `${label}: ${messageOf(error)}` : messageOf(error) }));
  }

  #reveal(name?: string): HTMLInputElement | null {
    const field = this.#field(name);
    const pane = field?.closest<HTMLElement>("fieldset[data-pane]");
    if (pane) this.#open(pane.dataset.pane);
    field?.closest("details")?.setAttribute("open", "");
    field?.focus();
    return field;
  }
}
