import { messageOf, request } from "../api";
import { cause } from "../cause";
import { fillIfChanged, find, onActions, setText } from "../dom";
import { clock } from "../format";

/**
 * The streams and tables of a connection, as the server renders them. Asking for them also renews what the server
 * tells the editors, types and topics too, so it dispatches "loaded" even if the list is the same.
 */
export class Catalog extends HTMLElement {
  readonly #sources = find(this, ".sources");
  readonly #filter = find<HTMLInputElement>(this, "input");
  #html = "";
  #loadedAt = 0;
  #loading = false;
  #again = false;

  /** The names of the tables in the last list. */
  get tables(): string[] {
    return this.#entries.filter(({ dataset }) => dataset.kind === "table").map(({ dataset }) => dataset.name ?? "");
  }

  connectedCallback(): void {
    onActions(this, { refresh: () => this.refresh() });
    this.#filter.addEventListener("input", () => this.#applyFilter());
    void this.refresh();
  }

  /** A burst of calls makes one request now and one after it. */
  async refresh(): Promise<void> {
    this.#again = this.#loading;
    if (this.#loading) return;
    this.#loading = true;
    try {
      this.#show(await (await request("GET", this.dataset.path ?? "")).text());
    } catch (error) {
      this.#fail(messageOf(error));
    }
    this.#loading = false;
    if (this.#again) await this.refresh();
  }

  get #entries(): HTMLDetailsElement[] {
    return [...this.#sources.querySelectorAll("details")];
  }

  #show(html: string): void {
    this.#loadedAt = Date.now();
    setText(find(this, ".failure"), "");
    if (html !== this.#html) this.#replace(html);
    this.dispatchEvent(new Event("loaded"));
  }

  #replace(html: string): void {
    const open = new Set(this.#entries.filter((entry) => entry.open).map(({ dataset }) => dataset.name));
    this.#html = html;
    this.#sources.innerHTML = html;
    for (const entry of this.#entries) entry.open = open.has(entry.dataset.name);
    this.#applyFilter();
  }

  #fail(why: string): void {
    if (!this.#loadedAt) this.#sources.replaceChildren();
    const lost = this.#loadedAt ? `As of ${clock(this.#loadedAt)}. ` : "The catalog cannot be read. ";
    fillIfChanged(find(this, ".failure"), lost, cause(why));
  }

  #applyFilter(): void {
    const wanted = this.#filter.value.trim().toLowerCase();
    const matches = (name: Element) => (name.textContent ?? "").toLowerCase().includes(wanted);
    for (const entry of this.#entries) {
      const byColumn = wanted !== "" && [...entry.querySelectorAll(".column .mono")].some(matches);
      entry.hidden = !byColumn && !matches(find(entry, ".source .mono"));
      entry.open ||= byColumn;
    }
    find(this, ".no-match").hidden = !wanted || this.#entries.some((entry) => !entry.hidden);
  }
}
