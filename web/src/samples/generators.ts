import { messageOf, request } from "../api";
import { onActions } from "../dom";
import { poll } from "../poll";
import { announce } from "../shell/announce";
import { confirm } from "../shell/confirm";

const everyMs = 3000;

/** The home page's list of generators, which the server renders. */
export class Generators extends HTMLElement {
  readonly #route = this.dataset.route ?? "";
  #shown = "";
  #asked = 0;

  connectedCallback(): void {
    onActions(this, { stopGenerator: (button) => this.#stop(button) });
    void this.#refresh();
    // A server with no Kafka Connect logs an error each time that it is asked.
    poll(async () => (this.querySelector("[data-final]") ? undefined : this.#refresh()), everyMs);
  }

  async #refresh(): Promise<void> {
    const turn = ++this.#asked;
    const html = await request("GET", this.#route).then(
      (response) => response.text(),
      () => this.#shown, // The top bar tells of a workbench that is down.
    );
    if (turn === this.#asked && html !== this.#shown) this.innerHTML = this.#shown = html;
  }

  async #stop({ dataset: { name = "", ask } }: HTMLElement): Promise<void> {
    const details = [`This drops the connector on ${ask}, a real cluster. Its topic and records stay.`];
    if (ask && !(await confirm({ title: `Stop ${name}?`, details, action: "Stop" }))) return;
    try {
      await request("DELETE", `${this.#route}/${encodeURIComponent(name)}`);
    } catch (error) {
      announce("error", `${name} could not be stopped`, messageOf(error));
    }
    await this.#refresh();
  }
}
