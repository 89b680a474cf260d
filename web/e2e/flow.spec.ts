import type { Page } from "@playwright/test";
import type { Overview } from "../src/explore/overview";
import { audit } from "./audit";
import { estate } from "./estate";
import { cell, click, createClicks, expect, expectRows, failingRequests, fence, keys, open, press } from "./fixtures";
import { recorded, test } from "./replay";
import type { Workbench } from "./workbench";

const declare = (name: string) =>
  `CREATE STREAM ${name} (n INT) WITH (KAFKA_TOPIC='${name}', VALUE_FORMAT='JSON', PARTITIONS=1);`;

const pipeline = `${createClicks} ${declare("orders")} ${declare("spare")} DROP STREAM spare;
  CREATE STREAM big AS SELECT * FROM clicks WHERE n > 1;
  CREATE TABLE totals AS SELECT k, COUNT(*) AS n FROM clicks GROUP BY k;
  INSERT INTO clicks WITH (QUERY_ID='back') SELECT * FROM big WHERE n < 0;`;

async function openFlow(page: Page, workbench: Workbench): Promise<void> {
  await page.goto(workbench.printed.href);
  await page.getByRole("link", { name: "Flow", exact: true }).click();
}

const nodes = (page: Page) => page.locator(".flow-node");
const node = (page: Page, name: string) =>
  page.getByRole("group", { name: "Lineage" }).getByRole("button", { name: new RegExp(`^${name}[ _]`) });
const places = (page: Page) =>
  nodes(page).evaluateAll((all) =>
    Object.fromEntries(all.map((one) => [one.dataset.id, JSON.stringify(one.getBoundingClientRect())])),
  );

test("the flow follows the engine without moving a node, and a node shows its rows", async ({ page, workbench }) => {
  await openFlow(page, workbench);
  await expect(page.getByText("There are no topics, streams or tables yet.")).toBeVisible();
  await workbench.execute(pipeline);
  await expect(page.locator(".census")).toHaveText("5 topics · 3 streams · 1 table · 3 queries");
  await expect(page.locator(".graph .edge.idle")).toHaveCount(10);

  const before = await places(page);
  await node(page, "Stream CLICKS").focus();
  await workbench.execute(`${declare("aardvarks")} CREATE STREAM all_clicks AS SELECT * FROM clicks;
    PAUSE back; ${click("a", 1)} ${click("b", 2)}`);
  await expect(node(page, "Query BACK")).toContainText("Paused · lag 1");
  await expect(page.locator(".graph .over", { hasText: /[1-9]\/s$/ })).not.toHaveCount(0);
  await expect(node(page, "Stream ALL_CLICKS")).toBeVisible();
  expect(await places(page)).toMatchObject(before);
  await expect(node(page, "Stream CLICKS")).toBeFocused();

  await node(page, "Stream BIG").click();
  await expectRows(page.getByRole("region", { name: "Stream BIG" }), [["b", "2", "NULL"]]);
  await audit(page);
  await node(page, "Topic clicks").click();
  await expect(page.getByRole("region", { name: "Topic clicks" })).toContainText('"N":2');

  await node(page, "Query BACK").click();
  const panel = page.getByRole("region", { name: "Query BACK" });
  await expect(panel.getByRole("tabpanel", { name: "Plan" })).toContainText("Filter");
  await expect.poll(() => workbench.pushQueries()).toEqual([]);
  await press(panel, "Resume");
  await expect(node(page, "Query BACK")).toContainText("Running · lag 0");
  await page.emulateMedia({ colorScheme: "dark" });
  await audit(page);
  await press(panel, "Terminate…");
  await press(page.getByRole("dialog"), "Terminate");
  await expect(panel).toHaveCount(0);

  await page.getByRole("button", { name: "Create stream on spare" }).click(); // It has no record to go by.
  await expect(page).toHaveURL(/\/topics\/spare/);
});

test("a cell says what others have done to its query", async ({ page, workbench }) => {
  await workbench.execute(createClicks);
  await page.clock.install();
  await open(page, workbench, fence("CREATE STREAM big AS SELECT * FROM clicks;"), fence("DROP STREAM big;"));
  await press(cell(page, 0), "Run");
  await expect(cell(page, 0)).toContainText("is running");
  await workbench.execute("PAUSE ALL;");
  await page.clock.fastForward(5000);
  await expect(cell(page, 0)).toContainText(/query \w+ is paused/);
  await press(cell(page, 1), "Run");
  await expect(cell(page, 0)).toContainText(/query \w+ is no longer running/);
  await expect(page.getByRole("link", { name: "Show in Flow" })).toBeHidden();
});

test("a cell that starts a query leads to it in the flow", async ({ page, workbench }) => {
  await open(
    page,
    workbench,
    fence(createClicks + declare("orders")),
    fence("CREATE STREAM big AS SELECT * FROM clicks;"),
  );
  await press(page, "Run all");
  await expect(cell(page, 1)).toContainText("is running");
  await page.getByRole("link", { name: "Show in Flow" }).click();
  await expect(nodes(page)).toHaveCount(5);
  await expect(node(page, "Query CSAS_BIG")).toBeVisible();
});

test("the whole of the tour's flow is in view, with every name in full", async ({ page, workbench }) => {
  await page.setViewportSize({ width: 1440, height: 900 });
  await page.goto(workbench.printed.href);
  await page.getByRole("link", { name: "Start the tour" }).click();
  await press(page, "Run all");
  await expect(cell(page, "SHOW QUERIES")).toHaveAttribute("data-state", "ok");
  await openFlow(page, workbench);
  await expect(nodes(page)).toHaveCount(12);
  await expect(node(page, "Topic REGIONAL_VIEWS")).toBeInViewport({ ratio: 1 });
  const clipped = (all: Element[]) =>
    all.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.textContent);
  expect(await nodes(page).locator(".clip").evaluateAll(clipped)).toEqual([]);
});

test("the keyboard finds, walks and focuses the graph, and the list says the same", async ({ page, workbench }) => {
  await workbench.execute(pipeline);
  await openFlow(page, workbench);
  await expect(nodes(page)).toHaveCount(12);
  await keys(page, "/", "t", "o", "t");
  await expect(page.locator(".finder")).toContainText("1 of 3");
  await keys(page, "Enter", "ArrowDown");
  await expect(node(page, "Table TOTALS")).toBeFocused();
  await keys(page, "ArrowLeft", "Enter");
  await expect(node(page, "Query CTAS_TOTALS")).toHaveAttribute("aria-pressed", "true");
  await expect(page.locator(".graph .edge.on")).toHaveCount(8); // What comes round again through BIG also reaches it.
  await keys(page, "Escape", "ArrowLeft");
  await expect(page.locator(".flow-panel")).toHaveCount(0);
  await expect(node(page, "Stream CLICKS")).toBeFocused();

  await node(page, "Topic orders").press("f");
  await page.reload();
  await expect(nodes(page)).toHaveText([/^orders/, /^ORDERS/]);
  await page.goBack();
  await expect(nodes(page)).toHaveCount(12);

  await press(page, "List");
  await page.reload();
  const row = page.getByRole("row", { name: /^CLICKS Stream/ }).getByRole("cell");
  await expect(row.nth(4).getByRole("link")).toHaveText(["clicks", "BACK"]);
  await expect(row.nth(5).getByRole("link")).toHaveText([/^CSAS_BIG/, /^CTAS_TOTALS/]);
  await expect(page.getByRole("row")).toHaveCount(13);
  await audit(page);
});

test("with 500 nodes it pans, zooms and finds, and leaves out most of 5,000 topics", async ({ page, workbench }) => {
  await workbench.execute(estate(500));
  await page.route(/\/overview(\?|$)/, async (route) => {
    const json: Overview = await (await route.fetch()).json();
    json.topics.push(...Array.from({ length: 5000 }, (_, i) => ({ name: `raw-${i}`, partitions: 1 })));
    await route.fulfill({ json });
  });
  await openFlow(page, workbench);
  await expect(nodes(page)).toHaveCount(550);
  await expect(page.getByText("Not drawn: 4,950 more topics")).toBeVisible();

  const first = page.locator('[data-id="topic:s0"]');
  const before = (await first.boundingBox()) ?? { x: 0, y: 0 };
  await page.mouse.move(600, 500);
  await page.mouse.down();
  await page.mouse.move(500, 300, { steps: 3 });
  await page.mouse.up();
  expect(await first.boundingBox()).toMatchObject({ x: before.x - 100, y: before.y - 200 });
  await expect(page.locator(".flow-panel")).toHaveCount(0);
  await page.getByTitle("Actual size").click();
  await first.press("-");
  await expect(page.getByTitle("Actual size")).toHaveText("80%");

  const finder = page.getByRole("searchbox", { name: "Find a node" });
  await finder.fill("CSAS_D149_");
  await expect(page.locator('[data-id^="query:CSAS_D149_"]')).toBeInViewport();
  await finder.fill("raw-4999");
  await finder.press("Enter");
  await expect(nodes(page)).toHaveText([/^raw-4999/]);
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("a real server's flow, with queries that fail and fall behind", failingRequests, async ({ page, replaying }) => {
  const answers = ["catalog/show-queries", "catalog/show-extended", "connectors/failed-task"].map(recorded);
  const workbench = await replaying((sql) => answers.map((answer) => answer(sql)).find(Boolean));
  await openFlow(page, workbench);
  await expect(node(page, "Query CTAS_AGG")).toContainText("Running · lag 0");
  await expect(node(page, "Table WIN")).toContainText("tumbling windows");
  await expect(node(page, "Connector BROKEN")).toContainText("Failed · FileStreamSink");
  await expect(nodes(page)).toHaveCount(11);

  await page.route(/\/overview(\?|$)/, async (route) => {
    const json: Overview = await (await route.fetch({ url: `${route.request().url().split("?")[0]}?fresh` })).json();
    Object.assign(json.queries[0] ?? {}, { behindMs: 40_000, lag: 7840 });
    Object.assign(json.queries[1] ?? {}, { state: "failed", lastError: "<b>disk</b> full" });
    await route.fulfill({ json });
  });
  await expect(node(page, "Query CTAS_AGG")).toContainText("Behind by 40 s · lag 7,840");
  await expect(node(page, "Query CTAS_WIN")).toContainText("Failed: <b>disk</b> full");
  await expect(page.locator(".graph .over").getByText("?")).toHaveCount(1); // Nothing reads T.
  await expect(page.locator(".graph-tools").getByText("Not reported")).toBeVisible();
  await expect(page.locator(".troubles button")).toHaveText(["2 failed", "1 behind"]);
  await press(page, "1 behind");
  await keys(page, "ArrowDown");
  await expect(node(page, "Query CTAS_AGG")).toBeFocused();
  await audit(page);

  await page.unrouteAll({ behavior: "ignoreErrors" });
  await workbench.stop();
  await expect(page.locator(".banners")).toContainText("As of");
  await expect(page.locator(".graph .over")).toHaveText(Array(8).fill("–"));
});
