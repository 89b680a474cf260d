import { find, h, onActions } from "../dom";
import type { Part, Screen, Update, Wish } from "../watch/messages";
import { WatchPage } from "../watch/watch-page";
import { RunbookCell } from "./cell";

/** A notebook for a guest to read, with its SELECTs to run. */
export class Runbook extends WatchPage {
  #cells: RunbookCell[] = [];
  /** By channel. A number that grows asks for its rows anew. */
  readonly #runs = new Map<string, number>();
  #lastRun = 0;

  override connectedCallback(): void {
    super.connectedCallback();
    onActions(this, {
      runAll: () => {
        for (const cell of this.#cells) if (!cell.manual) cell.run();
      },
      stopAll: () => {
        for (const cell of this.#cells) cell.stop();
      },
    });
  }

  override wish(): Wish {
    const running = this.#cells.flatMap((cell) => cell.channels);
    for (const channel of this.#runs.keys()) if (!running.includes(channel)) this.#runs.delete(channel);
    return { ...super.wish(), running: Object.fromEntries(this.#runs) };
  }

  protected show(screen: Screen | undefined): void {
    const spare = this.#cells;
    this.#cells = [];
    const elements = (screen?.parts ?? []).map((part) => {
      if (part.html !== undefined) return proseOf(part.html);
      const at = spare.findIndex((cell) => cell.part.sql === part.sql);
      const cell = (at >= 0 && spare.splice(at, 1)[0]) || this.#cellOf(part);
      this.#cells.push(cell);
      cell.show(part);
      return cell.element;
    });
    for (const cell of spare) cell.dispose();
    const focused = document.activeElement as HTMLElement;
    find(this, ".cells").replaceChildren(...elements);
    focused.focus({ preventScroll: true });
    document.title = find(this, "h1").textContent ?? "";
    this.link.tell();
  }

  protected update(update: Update): void {
    for (const cell of this.#cells) cell.receive(update);
  }

  protected lose(): void {
    for (const cell of this.#cells) cell.lose();
  }

  protected paint(): void {
    const lost = this.link.outage !== undefined;
    for (const cell of this.#cells) cell.paint(lost);
    find<HTMLButtonElement>(this, "[data-action=runAll]").disabled = lost;
    find<HTMLButtonElement>(this, "[data-action=stopAll]").disabled = this.#cells.every(({ channels }) => !channels[0]);
  }

  #cellOf(part: Part): RunbookCell {
    return new RunbookCell(part, (started) => {
      if (started) this.#runs.set(started, ++this.#lastRun);
      queueMicrotask(() => {
        this.link.tell();
        this.paint();
      });
    });
  }
}

function proseOf(html: string): HTMLElement {
  // The server's renderer escapes raw HTML and drops script links.
  return Object.assign(h("div", "prose"), { innerHTML: html });
}
