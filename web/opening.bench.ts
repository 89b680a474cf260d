// Measures the script that a first page fetches, and how soon a long notebook takes a key: make bench ONLY=opening
import { equal } from "node:assert/strict";
import type { Page } from "@playwright/test";
import { createClicks, fence } from "./e2e/fixtures";
import { percentile, processorTime, watchPaints, withBrowser, withPage } from "./e2e/measuring";

const cells = 200;
const openings = 5;

const query = (i: number) => `-- Step ${i}
SELECT k, COUNT(*) AS clicks, SUM(n) AS total
FROM clicks WINDOW TUMBLING (SIZE ${i + 1} SECONDS)
WHERE t LIKE 'page-%' AND n > ${i}
GROUP BY k EMIT CHANGES;`;

/** As they came over the wire, by the time that the page has stopped fetching. */
async function scriptKilobytes(page: Page, url: string): Promise<number> {
  const sizes: Promise<{ responseBodySize: number }>[] = [];
  page.on("requestfinished", (request) => request.resourceType() === "script" && sizes.push(request.sizes()));
  await page.goto(url, { waitUntil: "networkidle" });
  return Math.round((await Promise.all(sizes)).reduce((sum, size) => sum + size.responseBodySize, 0) / 1000);
}

/** From the start of navigation until a letter, typed into the first cell as soon as that is there, is on the display. */
async function timeOpening(page: Page, url: string) {
  const busyMs = await processorTime(page);
  await page.goto(url, { waitUntil: "commit" });
  const paints = await watchPaints(page, ".cm-line", /Ω/);
  await page.waitForFunction(() => {
    document.querySelector<HTMLElement>(".cm-content")?.focus();
    return document.activeElement?.matches(".cm-content");
  });
  await page.keyboard.insertText("Ω\n");
  const ms = ((await paints("Ω")).Ω as number) - (await page.evaluate(() => performance.timeOrigin));
  const busy = await busyMs();
  equal(await page.locator("ksql-sql-cell").count(), cells);
  return { ms, busy };
}

await withBrowser(async (browser, workbench) => {
  await workbench.execute(createClicks);
  const urlOf = (route: string) => workbench.url(`${route}?token=${workbench.token}`);
  const notebook = (name: string) => {
    workbench.write(name, Array.from({ length: cells }, (_, i) => fence(query(i))).join("\n"));
    return urlOf(`/notebooks/${name}`);
  };
  for (const [name, url] of Object.entries({ "the home page": urlOf("/"), "a notebook": notebook("long.md") }))
    console.log(`${name} fetches ${await withPage(browser, (page) => scriptKilobytes(page, url))} KB of script`);

  const [times, costs] = [[], []] as [number[], number[]];
  for (let i = 0; i < openings; i++) {
    const { ms, busy } = await withPage(browser, (page) => timeOpening(page, notebook(`long-${i}.md`)));
    times.push(ms);
    costs.push(busy);
  }
  console.log(
    `${cells} cells open in ${percentile(times, 50)} ms, with ${percentile(costs, 50)} ms of the main thread`,
  );
});
