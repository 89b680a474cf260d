// Measures the main thread's CPU time for what a user does to the list of streams and tables. After a build:
//   export WORKBENCH_BINARY=../workbench
//   npx esbuild lists.bench.ts --bundle --packages=external --platform=node --format=esm | node --input-type=module
import { chromium, type Page } from "@playwright/test";
import { Workbench } from "./e2e/workbench";
import config from "./playwright.config";

async function measure(page: Page, workbench: Workbench) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const busyMs = async () => {
    await page.evaluate(() => new Promise((painted) => requestAnimationFrame(() => setTimeout(painted))));
    const { metrics } = await devtools.send("Performance.getMetrics");
    return 1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? 0);
  };
  const median = async (act: (turn: number) => Promise<unknown>) => {
    const costs = [];
    for (let turn = 0; turn < 7; turn++) {
      const before = await busyMs();
      await act(turn);
      costs.push((await busyMs()) - before);
    }
    return Math.round(costs.sort((a, b) => a - b)[3] as number);
  };

  await page.goto(workbench.url(`/connections/embedded/sources?token=${workbench.token}`));
  await page.locator("[data-row]").first().waitFor();
  const open = Math.round(await busyMs());
  const update = await median(async () => (await page.waitForResponse("**/overview")).finished());
  await page.getByRole("button", { name: "Topic" }).focus();
  const sort = await median(() => page.keyboard.press("Enter"));
  await page.keyboard.press("/");
  const filter = await median((turn) => page.keyboard.press(turn % 2 ? "Backspace" : "1"));
  await page.keyboard.press("ArrowDown");
  return { open, update, sort, filter, page: await median(() => page.keyboard.press("PageDown")) };
}

const create = (n: number) =>
  `CREATE STREAM s${n} (k STRING KEY, n INT) WITH (KAFKA_TOPIC='t${n % 97}', VALUE_FORMAT='JSON', PARTITIONS=1);`;

const browser = await chromium.launch(config.use?.launchOptions);
const workbench = new Workbench([]);
const figures: Record<string, unknown> = {};
try {
  await workbench.start();
  for (let made = 0; made < 5000; ) {
    await workbench.execute(Array.from({ length: 500 }, () => create(made++)).join(""));
    if (made !== 1000 && made !== 5000) continue;
    const page = await browser.newPage({ viewport: config.use?.viewport });
    figures[`${made} streams, ms`] = await measure(page, workbench);
    await page.close();
  }
} finally {
  await Promise.all([browser.close(), workbench.remove()]);
}
console.table(figures);
