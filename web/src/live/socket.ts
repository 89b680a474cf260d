import { url } from "../api";
import type { Answer, Message, RunRequest } from "./messages";

export interface RunListener {
  receive(message: Message): void;
  /** The socket closed before the run was done. The server has ended its queries, and nothing more will come. */
  lost(): void;
}

const firstRetryMs = 250;
const slowestRetryMs = 2000;
/** A proxy that buffers leaves a socket unopened or unanswered, with no error. It is suspected early, and given up on late. */
const [suspectMs, giveUpMs] = [3000, 10_000];

/**
 * The tab's one websocket. It reconnects by itself, but never repeats a run, which may have written something.
 * It dispatches "change" when it is lost or back, and "catalog" when a statement changed the catalog.
 */
export class Socket extends EventTarget {
  readonly connection: string;
  readonly #runs = new Map<string, RunListener>();
  #socket?: WebSocket;
  #listening = new AbortController();
  #unsent: string[] = [];
  #lastRun = 0;
  #retryMs = firstRetryMs;
  #lost = false;
  #heard = false;
  #suspicion = 0;

  constructor(connection: string) {
    super();
    this.connection = connection;
    this.#connect();
  }

  get lost(): boolean {
    return this.#lost;
  }

  /** Starts a run and returns its name, which is a number that grows. */
  run(request: RunRequest, listener: RunListener): string {
    const run = String(++this.#lastRun);
    this.#runs.set(run, listener);
    this.#send({ type: "run", run, connection: this.connection, ...request });
    return run;
  }

  stop(run: string): void {
    if (this.#runs.has(run)) this.#send({ type: "stop", run });
  }

  answer(run: string, ask: number, answer: Answer): void {
    if (this.#runs.has(run)) this.#send({ type: "answer", run, ask, answer });
  }

  /** Gives up on the link and tries again. A browser may take minutes to notice a dead one by itself. */
  reconnect(): void {
    if (this.#listening.signal.aborted) return;
    this.#listening.abort();
    this.#socket?.close();
    this.#unsent = [];
    for (const listener of this.#runs.values()) listener.lost();
    this.#runs.clear();
    this.#setLost(true);
    setTimeout(() => this.#connect(), this.#retryMs);
    this.#retryMs = Math.min(2 * this.#retryMs, slowestRetryMs);
  }

  #connect(): void {
    this.#listening = new AbortController();
    const { signal } = this.#listening;
    const socket = new WebSocket(location.origin.replace(/^http/, "ws") + url("/live"));
    this.#socket = socket;
    this.#heard = false;
    this.#expectSign(true);
    setTimeout(() => socket.readyState === WebSocket.CONNECTING && this.reconnect(), giveUpMs);
    this.#socket.addEventListener("open", () => this.#opened(), { signal });
    this.#socket.addEventListener("message", (event) => this.#receive(JSON.parse(event.data)), { signal });
    this.#socket.addEventListener("close", () => this.reconnect(), { signal });
  }

  #opened(): void {
    this.#retryMs = firstRetryMs;
    this.#expectSign(this.#unsent.length > 0);
    for (const frame of this.#unsent.splice(0)) this.#socket?.send(frame);
    this.#setLost(false);
  }

  #send(request: object): void {
    const frame = JSON.stringify(request);
    if (this.#socket?.readyState === WebSocket.OPEN) {
      this.#socket.send(frame);
      this.#expectSign(!this.#heard); // The server answers a run at once.
    } else this.#unsent.push(frame);
  }

  #expectSign(expected: boolean): void {
    clearTimeout(this.#suspicion);
    if (expected) this.#suspicion = window.setTimeout(() => this.#setLost(true), suspectMs);
  }

  #receive(message: Message): void {
    this.#heard = true;
    this.#expectSign(false);
    this.#setLost(false);
    if (message.type === "catalog") this.dispatchEvent(new Event("catalog"));
    const listener = this.#runs.get(message.run);
    if (message.type === "done") this.#runs.delete(message.run);
    listener?.receive(message);
  }

  #setLost(lost: boolean): void {
    if (lost === this.#lost) return;
    this.#lost = lost;
    this.dispatchEvent(new Event("change"));
  }
}
