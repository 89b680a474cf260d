import { call, messageOf } from "../api";
import { find, setText } from "../dom";

export interface HealthStatus {
  /** "unreachable" is the connection, and "offline" the workbench itself. */
  state: "connecting" | "healthy" | "unhealthy" | "unreachable" | "offline";
  detail: string;
}

const tones = { connecting: "dim", healthy: "ok", unhealthy: "danger", unreachable: "danger", offline: "warn" };
const everyMs = 5000;
const soonMs = 500;

/** A connection's state, as a dot and a word. It dispatches "change" when the state does. */
export class Health extends HTMLElement {
  status: HealthStatus = { state: "connecting", detail: "" };
  #timer = 0;
  #asked = 0;

  connectedCallback(): void {
    void this.check();
  }

  disconnectedCallback(): void {
    this.#asked++;
    clearTimeout(this.#timer);
  }

  async check(): Promise<void> {
    const asked = ++this.#asked;
    clearTimeout(this.#timer);
    const status = await call<HealthStatus>("GET", this.dataset.path ?? "").catch(
      (error): HealthStatus => ({ state: "offline", detail: messageOf(error) }),
    );
    if (asked !== this.#asked) return;
    this.#timer = window.setTimeout(() => this.check(), status.state === "connecting" ? soonMs : everyMs);
    this.#show(status);
  }

  #show(status: HealthStatus): void {
    const changed = status.state !== this.status.state;
    this.status = status;
    this.title = status.detail;
    find(this, ".dot").className = `dot ${tones[status.state]}`;
    setText(find(this, ".word"), status.state);
    for (const detail of document.querySelectorAll(".health-detail")) setText(detail, status.detail);
    if (changed) this.dispatchEvent(new Event("change"));
  }
}
