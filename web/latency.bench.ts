// Measures the time from an INSERT's acknowledgement until its row is on the display: make bench ONLY=latency
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "@playwright/test";
import { cell, click, createClicks, expectLive, fence, open, press } from "./e2e/fixtures";
import { now, percentile, processorTime, watchPaints, withBrowser, withPage } from "./e2e/measuring";
import { expectState, openScreen, panel } from "./e2e/screen-fixtures";
import type { Workbench } from "./e2e/workbench";

/** The pauses between inserts are spread, so that rows meet every phase of a batch and of a frame. */
const steady = { inserts: 300, pauseMs: () => 50 * Math.random() };
const occasional = { inserts: 15, pauseMs: () => 450 + 200 * Math.random() };

async function inCell(page: Page, workbench: Workbench, query: string): Promise<void> {
  await open(page, workbench, fence(query));
  await press(cell(page, 0), "Run");
  await expectLive(cell(page, 0));
}

async function inPanel(page: Page, workbench: Workbench, query: string): Promise<void> {
  await openScreen(page, workbench, fence(query, "title=Clicks from=latest"));
  await expectState(panel(page, "Clicks"), /Live|Quiet|Waiting/);
}

async function measure(page: Page, workbench: Workbench, { inserts, pauseMs }: typeof steady) {
  const paints = await watchPaints(page, "td", /^row-\d+$/);
  const [acknowledged, busyMs, began] = [[] as number[], await processorTime(page), now()];
  for (let i = 0; i < inserts; i++) {
    await sleep(pauseMs());
    await workbench.execute(click(`row-${i}`, i));
    acknowledged.push(now());
  }
  const times = await paints(`row-${inserts - 1}`);
  const busy = (await busyMs()) / (now() - began);
  // A row that newer ones pushed out of sight before it was painted counts as painted with them.
  const paintedAt = (i: number): number => times[`row-${i}`] ?? paintedAt(i + 1);
  const delays = acknowledged.map((at, i) => paintedAt(i) - at);
  return {
    "median ms": percentile(delays, 50),
    "99th percentile ms": percentile(delays, 99),
    "main thread, %": Math.round(100 * busy),
  };
}

await withBrowser(async (browser, workbench) => {
  await workbench.execute(`${createClicks} CREATE STREAM doubled AS SELECT k, 2 * n AS n FROM clicks;`);
  const figures: Record<string, object> = {};
  for (const [name, show, source, pace] of [
    ["a cell", inCell, "clicks", steady],
    ["a cell, through a persistent query", inCell, "doubled", steady],
    ["a screen's panel", inPanel, "clicks", steady],
    ["a quiet panel, through a persistent query", inPanel, "doubled", occasional],
  ] as const) {
    figures[name] = await withPage(browser, async (page) => {
      await show(page, workbench, `SELECT k, n FROM ${source} EMIT CHANGES;`);
      return measure(page, workbench, pace);
    });
  }
  console.table(figures);
});
