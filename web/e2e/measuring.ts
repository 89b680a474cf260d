// What the benchmarks of `make bench` share. Times are in epoch milliseconds, so that a page's compare with Node's.
import { setTimeout as sleep } from "node:timers/promises";
import { type Browser, chromium, type Page } from "@playwright/test";
import config from "../playwright.config";
import { Workbench } from "./workbench";

export const now = () => performance.timeOrigin + performance.now();

export function percentile(samples: number[], percent: number): number {
  const at = Math.min(samples.length - 1, Math.floor((samples.length * percent) / 100));
  return Math.round(samples.toSorted((a, b) => a - b)[at] as number);
}

export async function withBrowser(use: (browser: Browser, workbench: Workbench) => Promise<void>): Promise<void> {
  const workbench = new Workbench([]);
  const browser = await chromium.launch(config.use?.launchOptions);
  try {
    await workbench.start();
    await use(browser, workbench);
  } finally {
    await browser.close();
    await workbench.remove();
  }
}

/** Chromium starts several processes of its own for a new profile, which take most of a second of a core. */
async function untilIdle(browser: Browser): Promise<void> {
  const devtools = await browser.newBrowserCDPSession();
  const seconds = async () =>
    (await devtools.send("SystemInfo.getProcessInfo")).processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
  for (let before = -1, after = await seconds(); after - before > 0.02; [before, after] = [after, await seconds()]) {
    await sleep(300);
  }
  await devtools.detach();
}

/** The page has an empty cache, in a browser that has nothing else to do. */
export async function withPage<Result>(browser: Browser, use: (page: Page) => Promise<Result>): Promise<Result> {
  const page = await browser.newPage({ viewport: config.use?.viewport });
  await untilIdle(browser);
  const result = await use(page);
  await page.close();
  return result;
}

/** Starts to count the processor time of a page's main thread, in milliseconds. */
export async function processorTime(page: Page): Promise<() => Promise<number>> {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  return async () => {
    const { metrics } = await devtools.send("Performance.getMetrics");
    return 1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? 0);
  };
}

/**
 * Notes when each text that matches a pattern first reaches the display. It returns what waits for one text, and then
 * gives the times of all. Chromium's Element Timing tells only of new elements, so a dot is painted in the same frame.
 */
export async function watchPaints(page: Page, selector: string, pattern: RegExp) {
  const paints = await page.evaluateHandle(
    ([selector, pattern]) => {
      const times: Record<string, number> = {};
      const dots = new Map<string, HTMLElement>();
      const corner = document.documentElement.appendChild(document.createElement("div"));
      corner.style.cssText = "position: fixed; top: 0; width: 20px; height: 20px; contain: strict";
      const mark = (text: string) => {
        const dot = Object.assign(document.createElement("div"), { textContent: "." });
        dot.style.position = "absolute";
        dot.setAttribute("elementtiming", text);
        dots.set(text, corner.appendChild(dot));
      };
      new MutationObserver(() => {
        for (const element of document.querySelectorAll(selector)) {
          const text = element.textContent.match(pattern)?.[0];
          if (text && !dots.has(text)) mark(text);
        }
      }).observe(document, { childList: true, characterData: true, subtree: true });
      new PerformanceObserver((list) => {
        for (const { identifier, startTime } of list.getEntries() as (PerformanceEntry & { identifier: string })[]) {
          times[identifier] = performance.timeOrigin + startTime;
          dots.get(identifier)?.remove();
        }
      }).observe({ type: "element" });
      return times;
    },
    [selector, pattern] as const,
  );
  return async (last: string): Promise<Record<string, number>> => {
    await page.waitForFunction(([times, last]) => last in times, [paints, last] as const, { polling: 50 });
    return paints.jsonValue();
  };
}
