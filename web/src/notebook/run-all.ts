import type { CellList } from "./cell-list";
import { SqlCell } from "./sql-cell";

/** Runs a notebook's cells in order. It does not wait for a push query's end, and stops at the first error. */
export class RunAll {
  readonly #cells: CellList;
  readonly #scroller: HTMLElement;
  readonly #onProgress: () => void;
  #current?: AbortController;
  /** Such as "3 of 9", while cells are being run. */
  progress = "";

  constructor(cells: CellList, scroller: HTMLElement, onProgress: () => void) {
    this.#cells = cells;
    this.#scroller = scroller;
    this.#onProgress = onProgress;
  }

  /** Runs the cells from one position in the notebook up to, but not including, another. */
  async start(from = 0, to = Infinity): Promise<void> {
    this.#current?.abort();
    const current = new AbortController();
    this.#current = current;
    const { signal } = current;
    // Results may all be off the screen, so the page goes to them, unless the user has taken over.
    let undisturbed = true;
    for (const input of ["wheel", "pointerdown", "keydown"]) {
      this.#scroller.addEventListener(
        input,
        () => {
          undisturbed = false;
        },
        { signal, passive: true },
      );
    }

    const failed = await this.#runEach(
      this.#cells.all.slice(from, to).filter((cell) => cell instanceof SqlCell),
      signal,
    );
    if (signal.aborted) return;
    this.cancel();
    failed?.dispatchEvent(new Event("reveal", { bubbles: true }));
    const shown = failed ?? this.#cells.sql.find((cell) => cell.state === "live");
    if (undisturbed) shown?.scrollIntoView({ block: "center" });
    else failed?.scrollIntoView({ block: "nearest" });
  }

  cancel(): void {
    this.#current?.abort();
    this.#report("");
  }

  /** Resolves to the cell that failed, if one did. */
  async #runEach(cells: SqlCell[], signal: AbortSignal): Promise<SqlCell | undefined> {
    const queue = cells.filter((cell) => !cell.manual && cell.data.text.trim());
    for (const [i, cell] of queue.entries()) {
      if (signal.aborted) break;
      this.#report(`${i + 1} of ${queue.length}`);
      if (cell.isConnected && !(await cell.run())) return cell;
    }
    return undefined;
  }

  #report(progress: string): void {
    this.progress = progress;
    this.#onProgress();
  }
}
