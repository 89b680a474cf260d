// Measures how a result keeps up with the most that the server sends one: 10,000 rows every 50 ms. After a build:
//   npx esbuild grid.bench.ts --bundle --packages=external --platform=node --format=esm | node --input-type=module
import { chromium, type Page } from "@playwright/test";
import { build } from "esbuild";
import config from "./playwright.config";
import type { Header } from "./src/live/messages";
import type { QueryContext, QueryResult } from "./src/results/query-result";

declare const results: { QueryResult: typeof QueryResult };
declare let result: QueryResult;

const cases: { view: Header["view"]; sort?: string; filter?: string }[] = [
  { view: "feed" },
  { view: "feed", sort: "AMOUNT" },
  { view: "feed", sort: "PAGE" },
  { view: "feed", filter: "page_7" },
  { view: "feed", sort: "ID", filter: "AMOUNT > 100" },
  { view: "keyed" },
  { view: "keyed", sort: "AMOUNT", filter: "page" },
];

function mount(view: Header["view"]): void {
  const columns = [
    { name: "ROWTIME", type: "BIGINT", time: true },
    { name: "USER", type: "STRING", key: true },
    { name: "PAGE", type: "STRING" },
    { name: "ID", type: "BIGINT" },
    { name: "AMOUNT", type: "DECIMAL(10, 2)" },
  ];
  const context = { cell: { attrs: () => ({}) }, startedAt: 0 } as QueryContext;
  result = new results.QueryResult({ view, columns }, context);
  document.body.append(result.element);
}

/** Batches are parsed from JSON, as from the socket. One that is late delays the next, so the rate falls. */
async function stream(keyed: boolean) {
  const random = (below: number) => Math.floor(Math.random() * below);
  const row = (_: unknown, i: number) => {
    const user = `User_${random(10_000)}`;
    const id = `${2n ** 62n + BigInt(random(1e12))}`;
    const values = [`${1.8e12 + i}`, user, `Page_${random(100)}`, id, (random(1e5) / 100).toFixed(2)];
    return keyed ? { values, key: user } : { values };
  };
  const batches = Array.from({ length: 4 }, () => JSON.stringify({ rows: Array.from({ length: 10_000 }, row) }));
  const counts = { batches: 0, frames: 0, updates: 0 };
  const frame = () => requestAnimationFrame(() => ++counts.frames && frame());
  frame();
  result.element.addEventListener("arranged", () => counts.updates++);
  setInterval(() => result.add(JSON.parse(batches[counts.batches++ % batches.length] as string)), 50);
  setInterval(() => result.tick(), 250);
  const began = performance.now();
  await new Promise((resolve) => setTimeout(resolve, 5000));
  const perSecond = (n: number) => Math.round((1000 * n) / (performance.now() - began));
  return {
    "rows/s": perSecond(10_000 * counts.batches),
    "frames/s": perSecond(counts.frames),
    "updates/s": perSecond(counts.updates),
  };
}

async function measure(page: Page, script: string, { view, sort, filter }: (typeof cases)[number]) {
  await page.addStyleTag({ path: "static/assets/app.css" });
  await page.addScriptTag({ content: script });
  await page.evaluate(mount, view);
  if (sort) await page.getByText(sort, { exact: true }).click();
  if (filter) {
    await page.getByRole("button", { name: "Filter" }).click();
    await page.getByRole("searchbox").fill(filter);
  }
  return { view, sort: sort ?? "", filter: filter ?? "", ...(await page.evaluate(stream, view === "keyed")) };
}

const { outputFiles } = await build({
  entryPoints: ["src/results/query-result.ts"],
  bundle: true,
  globalName: "results",
  write: false,
});
const browser = await chromium.launch(config.use?.launchOptions);
const figures = [];
for (const each of cases) {
  const page = await browser.newPage();
  figures.push(await measure(page, outputFiles[0]?.text ?? "", each));
  await page.close();
}
await browser.close();
console.table(figures);
