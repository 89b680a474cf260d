import { Clock } from "./clock";
import type { Message, Wish } from "./messages";

/** Why the page is not hearing from the workbench. Times are by its clock. */
export interface Outage {
  /** A proxy has blocked the socket, or the workbench has refused it, or else it is away. */
  cause: "away" | "blocked" | "refused";
  message?: string;
  since: number;
  retryAt: number;
}

export interface Listener {
  /** The address of the socket, which can also be asked by plain HTTP. */
  address(): string;
  wish(): Wish;
  receive(message: Message): void;
  /** The outage has begun, changed or ended. */
  linkChanged(): void;
}

const [firstRetryMs, lastRetryMs] = [400, 8000];
/** The workbench speaks every three seconds. */
const silenceMs = 10_000;
/** The first attempts give up early, so that a proxy which swallows the socket is named within seconds. */
const [hastyAttempts, hasteMs] = [2, 3000];
/** Messages this late have piled up on the way, and a new socket skips them. */
const hopelessMs = 30_000;

/** The socket of a screen or a runbook. It is opened again for ever, whatever closed it. */
export class Link {
  readonly clock = new Clock();
  outage?: Outage;
  readonly #listener: Listener;
  #socket?: WebSocket;
  #attempt = new AbortController();
  #timer = 0;
  #heardAt = this.clock.now;
  /** Attempts since the last message, and how many of them failed while plain requests got through. */
  #failures = 0;
  #suspicions = 0;

  constructor(listener: Listener, life: AbortSignal) {
    this.#listener = listener;
    // A hidden tab's timers are slowed to one a minute.
    const hurry = () => this.outage && !this.#socket && !document.hidden && this.connect();
    document.addEventListener("visibilitychange", hurry, { signal: life });
    addEventListener("online", hurry, { signal: life });
    life.addEventListener("abort", () => this.#hangUp());
  }

  connect(): void {
    this.#hangUp();
    this.#attempt = new AbortController();
    const { signal } = this.#attempt;
    this.clock.reset();
    this.#socket = new WebSocket(location.origin.replace(/^http/, "ws") + this.#listener.address());
    this.#socket.addEventListener("open", () => this.tell(), { signal });
    this.#socket.addEventListener("message", ({ data }) => this.#receive(JSON.parse(data)), { signal });
    this.#socket.addEventListener("close", () => this.#fail(), { signal });
    this.#after(this.#failures < hastyAttempts ? hasteMs : silenceMs, () => this.#fail());
  }

  /** Sends what the page wants now. A socket that opens later does so by itself. */
  tell(): void {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(this.#listener.wish()));
  }

  #receive(message: Message): void {
    this.clock.hear(message.now);
    this.#heardAt = message.now;
    this.#failures = this.#suspicions = 0;
    this.#after(silenceMs, () => this.#fail());
    const wasOut = this.outage !== undefined;
    this.outage = undefined;
    this.#listener.receive(message);
    if (wasOut) this.#listener.linkChanged();
    if (this.clock.delay > hopelessMs) void this.#fail();
  }

  async #fail(): Promise<void> {
    this.#hangUp();
    const attempt = this.#attempt;
    // Spread out, so that a workbench which comes back is not met by every display at once.
    const pause = Math.min(firstRetryMs * 2 ** this.#failures++, lastRetryMs) * (1 - Math.random() / 4);
    const retryAt = this.clock.now + pause;
    this.#report({ cause: "away", ...this.outage, since: this.#heardAt, retryAt });
    const finding = await this.#ask();
    if (attempt !== this.#attempt) return;
    this.#report({ ...finding, since: this.#heardAt, retryAt });
    this.#after(retryAt - this.clock.now, () => this.connect());
  }

  /** A browser never tells why a socket failed, so the same address is asked again by plain HTTP. */
  async #ask(): Promise<Pick<Outage, "cause" | "message">> {
    const init = { headers: { Accept: "application/json" }, signal: AbortSignal.timeout(hasteMs) };
    const response = await fetch(this.#listener.address(), init).catch(() => undefined);
    this.#suspicions = response?.ok ? this.#suspicions + 1 : 0;
    if (!response || response.ok) return { cause: this.#suspicions > 1 ? "blocked" : "away" };
    const { message } = await response.json().catch(() => ({}));
    return { cause: message && response.status < 500 ? "refused" : "away", message };
  }

  #report(outage: Outage): void {
    this.outage = outage;
    this.#listener.linkChanged();
  }

  #after(ms: number, action: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(action, ms);
  }

  #hangUp(): void {
    clearTimeout(this.#timer);
    this.#attempt.abort();
    this.#socket?.close();
    this.#socket = undefined;
  }
}
