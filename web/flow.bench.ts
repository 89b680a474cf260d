// Measures the flow in the page's own processor time, with every rate changing at each update. After `make`:
//   npx esbuild flow.bench.ts --bundle --packages=external --platform=node --format=esm |
//     WORKBENCH_BINARY=../workbench node --input-type=module
import { setTimeout } from "node:timers/promises";
import { chromium, type Route } from "@playwright/test";
import { estate } from "./e2e/estate";
import { Workbench } from "./e2e/workbench";
import config from "./playwright.config";

const browser = await chromium.launch(config.use?.launchOptions);

async function measure(nodes: number, workbench: Workbench): Promise<Record<string, number>> {
  await workbench.execute(estate(nodes));
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const devtools = await page.context().newCDPSession(page);
  const spent = async () => {
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => window.setTimeout(done))));
    const { metrics } = await devtools.send("Performance.getMetrics");
    return 1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? 0);
  };
  const cost = async (times: number, act: (turn: number) => Promise<unknown>) => {
    const before = await spent();
    for (let turn = 0; turn < times; turn++) await act(turn).then(spent);
    return Math.round(((await spent()) - before) / times);
  };

  // Each request for the overview waits for its turn, so that no update falls into another measurement.
  const headers = { Authorization: `Bearer ${workbench.token}` };
  const overview = await (await fetch(workbench.url("/connections/embedded/overview"), { headers })).text();
  const waiting: Route[] = [];
  await page.route(/\/overview/, (route) => waiting.push(route));
  const update = async (rate: number) => {
    while (waiting.length === 0) await setTimeout(50);
    const body = overview.replace(/"(partitions|source|sink)":/g, `"rate":${rate},"outRate":${rate},$&`);
    for (const route of waiting.splice(0)) await route.fulfill({ body });
    const shows = (text: string) => document.querySelector(".over")?.textContent === text;
    await page.waitForFunction(shows, `${rate}/s`, { polling: 100 });
  };

  await page.goto(workbench.url(`/connections/embedded/flow?token=${workbench.token}`));
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const node = page.locator(".flow-node").first();
  const figures = {
    draw: await cost(1, () => update(1)),
    update: await cost(3, (i) => update(i + 2)),
    nodes: await page.locator(".flow-node").count(),
    pan: await cost(20, () => page.mouse.move(700, 400).then(() => page.mouse.wheel(0, 200))),
    zoom: await node.focus().then(() => cost(10, (i) => page.keyboard.press(i < 5 ? "-" : "+"))),
    search: await page.keyboard.press("/").then(() => cost(3, (i) => page.keyboard.press("d12".charAt(i)))),
  };
  await page.close();
  return figures;
}

for (const nodes of [500, 3000]) {
  const workbench = new Workbench([]);
  await workbench.start();
  console.log(await measure(nodes, workbench).finally(() => workbench.remove()), "ms");
}
await browser.close();
