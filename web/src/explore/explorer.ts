import { connectionRoute, url } from "../api";
import { find, isTyping, onActions } from "../dom";
import { bindUnlistedFiles } from "../files";
import { Socket } from "../live/socket";
import { Notices } from "../notice";
import type { Health } from "../shell/health";
import { showLinkTrouble } from "../shell/link-status";
import { pickZone, showZone } from "../shell/zone-switch";

/**
 * What the pages that look into a connection share. It dispatches "stale" when what they show may be out of date:
 * a statement has changed the catalog, or the connection has come or gone.
 */
export class Explorer extends HTMLElement {
  readonly connection = this.dataset.connection ?? "";
  readonly readOnly = this.dataset.readOnly !== undefined;
  /** Notebooks can be written even where the connection cannot. */
  readonly filesReadOnly = this.dataset.filesReadOnly !== undefined;
  readonly socket = new Socket(this.connection);
  readonly banners = new Notices(find(this, ".banners"));
  readonly #health = find<Health>(this, "ksql-health");

  connectedCallback(): void {
    showZone(find(this, "[data-action=zone]"));
    onActions(this, { zone: pickZone });
    document.addEventListener("keydown", (event) => this.#focusFilter(event));
    this.socket.addEventListener("catalog", () => this.dispatchEvent(new Event("stale")));
    this.socket.addEventListener("change", () => this.#linkChanged());
    this.#health.addEventListener("change", () => this.#healthChanged());
    bindUnlistedFiles().catch(() => {}); // The banner tells of a workbench that does not answer.
  }

  /** The path of one of the connection's routes, for `call`. */
  route(...parts: string[]): string {
    return connectionRoute(this.connection, ...parts);
  }

  /** The address of one of the connection's pages, as in link("topics", name). */
  link(...parts: string[]): string {
    return url(this.route(...parts));
  }

  #focusFilter(event: KeyboardEvent): void {
    if (event.key !== "/" || isTyping(event) || event.ctrlKey || event.metaKey) return;
    const field = [...this.querySelectorAll<HTMLElement>("input[type=search]")].find((one) => one.checkVisibility());
    if (field) event.preventDefault();
    field?.focus();
  }

  #linkChanged(): void {
    void this.#health.check();
    this.#paint();
  }

  #healthChanged(): void {
    if (this.#health.status.state === "offline") this.socket.reconnect();
    this.dispatchEvent(new Event("stale"));
    this.#paint();
  }

  #paint(): void {
    for (const control of this.querySelectorAll<HTMLButtonElement>(".needs-link")) control.disabled = this.socket.lost;
    showLinkTrouble(this.banners, this.socket, this.#health);
  }
}

export function explorer(): Explorer {
  return find<Explorer>(document, "ksql-explorer");
}
