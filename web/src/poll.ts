/** A slow answer stretches the pause, so that polling takes about a tenth of the time at most. */
const restFactor = 10;
const longestRestMs = 15_000;

/** Repeats a task while the tab is visible, and at once when it comes back. A failure only waits for the next turn. */
export function poll(task: () => Promise<void>, everyMs: number, signal?: AbortSignal): void {
  let timer = window.setTimeout(turn, everyMs);
  let running = false;

  async function turn(): Promise<void> {
    if (running || document.hidden || signal?.aborted) return;
    running = true;
    clearTimeout(timer);
    const began = performance.now();
    await task().catch(() => {});
    running = false;
    const rest = Math.min((performance.now() - began) * restFactor, longestRestMs);
    timer = window.setTimeout(turn, Math.max(everyMs, rest));
  }

  document.addEventListener("visibilitychange", turn, { signal });
  addEventListener("focus", turn, { signal });
}
