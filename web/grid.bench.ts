// Measures how one live cell keeps up with the engine, and how soon it then stops: make bench ONLY=grid
import { deepEqual } from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Locator, Page } from "@playwright/test";
import { cell, expectLive, fence, open, press } from "./e2e/fixtures";
import { now, percentile, processorTime, watchPaints, withBrowser, withPage } from "./e2e/measuring";
import type { Workbench } from "./e2e/workbench";

const rowsPerSecond = 110_000;
const seconds = 4;
const keys = 10_000;

/** A seed becomes so many events, so that making them takes little from what is measured. */
const eventsPerSeed = 1000;
const pipeline = `
CREATE STREAM seeds (serial BIGINT) WITH (KAFKA_TOPIC='seeds', VALUE_FORMAT='JSON', PARTITIONS=1);
CREATE STREAM events AS SELECT serial * ${eventsPerSeed} + EXPLODE(GENERATE_SERIES(1, ${eventsPerSeed})) AS id FROM seeds;`;

const user = `'User_' + CAST(id * 7919 % ${keys} AS STRING)`;
const feed = `SELECT ROWTIME, id, ${user} AS userid, 'Page_' + CAST(id % 100 AS STRING) AS page, id * 31 % 99991 / 1e2 AS amount
FROM events EMIT CHANGES;`;
const table = `SELECT ${user} AS userid, COUNT(*) AS views, MAX(id) AS newest, SUM(id % 97) AS amount
FROM events GROUP BY ${user} EMIT CHANGES;`;

const cases: Record<string, { query: string; sort?: string; filter?: string }> = {
  feed: { query: feed },
  "feed, sorted and filtered": { query: feed, sort: "AMOUNT", filter: "page_7" },
  table: { query: table },
  "table, sorted": { query: table, sort: "AMOUNT" },
};

/** Keeps to the rate by the clock, and returns how many events it caused. */
async function sow(workbench: Workbench, seconds: number): Promise<number> {
  const [began, seedsPerMs] = [now(), rowsPerSecond / eventsPerSeed / 1000];
  let sown = 0;
  while (now() < began + 1000 * seconds) {
    const due = Math.ceil((now() - began) * seedsPerMs) - sown;
    if (due > 0)
      await workbench.execute(Array.from({ length: due }, () => `INSERT INTO seeds VALUES (${sown++});`).join(""));
    await sleep(5);
  }
  return sown * eventsPerSeed;
}

/** Notes when each frame begins, and each time that the grid shows newer rows. */
function watchFrames() {
  const seen = { frames: [] as number[], updates: [] as number[] };
  const frame = () => seen.frames.push(performance.now()) && requestAnimationFrame(frame);
  requestAnimationFrame(frame);
  document.addEventListener("arranged", () => seen.updates.push(performance.timeOrigin + performance.now()));
  return seen;
}

/** Fails unless the cell accounts for every row, and returns how many it says that it skipped. */
async function audit(result: Locator, sent: number): Promise<number> {
  await result.locator(".flow", { hasText: `${sent.toLocaleString("en-US")} total` }).waitFor();
  const totals = await result.locator(".totals").innerText();
  const stated = (words: string) => Number(totals.match(`([\\d,]+) ${words}`)?.[1]?.replaceAll(",", "") ?? 0);
  const skipped = stated("rows? skipped");
  if (stated("keys")) deepEqual([stated("keys"), skipped], [keys, 0], totals);
  else deepEqual(stated("rows ·") + stated("older rows evicted") + skipped, sent, totals);
  return skipped;
}

/** From the press of the mouse button until STOPPED is on the display, while rows keep coming. */
async function timeStop(page: Page, workbench: Workbench, result: Locator): Promise<number> {
  const paints = await watchPaints(page, ".state", /STOPPED/);
  const pressed = await page.evaluateHandle(() => {
    const pressed = { at: 0 };
    addEventListener("pointerdown", ({ timeStamp }) =>
      Object.assign(pressed, { at: performance.timeOrigin + timeStamp }),
    );
    return pressed;
  });
  await result.getByRole("button", { name: "Stop", exact: true }).hover();
  const sowing = sow(workbench, 1);
  await sleep(600);
  await Promise.all([page.mouse.down(), page.mouse.up(), sowing]);
  return ((await paints("STOPPED")).STOPPED as number) - (await pressed.jsonValue()).at;
}

async function measure(page: Page, workbench: Workbench, { query, sort, filter }: (typeof cases)[string]) {
  await open(page, workbench, fence(query));
  const result = cell(page, 0);
  await press(result, "Run");
  await expectLive(result);
  if (sort) await result.getByRole("grid").getByText(sort, { exact: true }).click();
  if (filter) {
    await press(result, "Filter");
    await result.getByRole("searchbox").fill(filter);
  }

  const busyMs = await processorTime(page);
  const watched = await page.evaluateHandle(watchFrames);
  const began = now();
  const sent = await sow(workbench, seconds);
  const { frames } = await watched.jsonValue();
  const busy = (await busyMs()) / (now() - began);
  const skipped = await audit(result, sent);
  const { updates } = await watched.jsonValue();
  const took = ((updates.at(-1) as number) - began) / 1000;
  const lengths = frames.slice(1).map((at, i) => at - (frames[i] as number));
  return {
    "rows/s": Math.round((sent - skipped) / took),
    skipped,
    "updates/s": Math.round(updates.length / took),
    "99% of frames, ms": percentile(lengths, 99),
    "main thread, %": Math.round(100 * busy),
    "Stop, ms": Math.round(await timeStop(page, workbench, result)),
  };
}

await withBrowser(async (browser, workbench) => {
  await workbench.execute(pipeline);
  const figures: Record<string, object> = {};
  for (const [name, each] of Object.entries(cases))
    figures[name] = await withPage(browser, (page) => measure(page, workbench, each));
  console.table(figures);
});
