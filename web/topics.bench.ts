// Measures the list of 5,000 topics and the sidebar, in the page's own processor time. After `make`:
//   npx esbuild topics.bench.ts --bundle --packages=external --platform=node --format=esm |
//     WORKBENCH_BINARY=../workbench node --input-type=module
import { chromium } from "@playwright/test";
import { createTopic } from "./e2e/topic-fixtures";
import { Workbench } from "./e2e/workbench";
import config from "./playwright.config";

const browser = await chromium.launch(config.use?.launchOptions);

async function measure(workbench: Workbench, route: string): Promise<Record<string, number>> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const devtools = await page.context().newCDPSession(page);
  await page.goto(workbench.printed.href);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const spent = async () => {
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
    const { metrics } = await devtools.send("Performance.getMetrics");
    return 1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? 0);
  };
  const cost = async (times: number, act: (turn: number) => Promise<unknown>) => {
    const before = await spent();
    for (let turn = 0; turn < times; turn++) await act(turn).then(spent);
    return Math.round(((await spent()) - before) / times);
  };

  await page.goto(workbench.url(`/connections/embedded/${route}`));
  await page.getByTitle("topic-1", { exact: true }).waitFor();
  const load = Math.round(await spent());
  const update = await cost(3, () => page.waitForResponse(/\/overview/).then((reply) => reply.finished()));
  await page.route(/\/overview/, () => {}); // So that no update falls into the other measurements.
  await page.keyboard.press("/");
  const key = await cost(8, (i) => page.keyboard.press("topic-43".charAt(i)));
  await page.close();
  return { load, update, key };
}

const workbench = new Workbench([]);
await workbench.start();
try {
  for (let n = 0; n < 5000; n++) await createTopic(workbench, `topic-${n}`, 4);
  for (const route of ["topics", "topics/topic-1"]) console.log(route, await measure(workbench, route), "ms");
} finally {
  await Promise.all([workbench.remove(), browser.close()]);
}
