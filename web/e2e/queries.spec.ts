import type { Page } from "@playwright/test";
import { audit } from "./audit";
import { click, createClicks, expect, expectRows, failingRequests, keys, press } from "./fixtures";
import { recorded, test } from "./replay";
import type { Workbench } from "./workbench";

const copier = `${createClicks}
  CREATE STREAM big (k STRING KEY, n BIGINT, t STRING) WITH (KAFKA_TOPIC='big', VALUE_FORMAT='JSON', PARTITIONS=1);
  INSERT INTO big WITH (QUERY_ID='copier') SELECT * FROM clicks WHERE n > 1;`;

async function openQueries(page: Page, workbench: Workbench): Promise<void> {
  await page.goto(workbench.printed.href);
  await page.getByRole("link", { name: "Queries", exact: true }).click();
}

const state = (page: Page) => page.locator(".topbar .about .badge");
const row = (page: Page, name: string) => page.getByRole("row", { name });
const tab = (page: Page, name: string) => page.getByRole("tab", { name }).click();

test("a query is paused, falls behind, catches up and is terminated", async ({ page, workbench }) => {
  await workbench.execute(copier);
  await openQueries(page, workbench);
  await expect(row(page, "COPIER").getByRole("cell")).toContainText(["COPIER", "Running", "CLICKS", "BIG"]);
  await audit(page);
  const wide = page.viewportSize() ?? { width: 1440, height: 900 };
  await page.setViewportSize({ ...wide, width: 800 });
  await expect(page.getByRole("columnheader", { name: "Errors" })).toBeInViewport({ ratio: 1 });
  await page.setViewportSize(wide);
  await keys(page, "/", "c", "o", "p", "Enter");
  await expect(page.getByRole("region", { name: "Statement" })).toContainText("WHERE n > 1");

  await page.getByRole("button", { name: "Pause" }).press("Enter");
  await expect(state(page)).toHaveText("Paused");
  await workbench.execute(click("a", 1) + click("b", 2) + click("c", 3));
  await expect(row(page, "clicks").getByRole("cell")).toHaveText(["clicks", "0", "0", "3", "3"]);
  await page.emulateMedia({ colorScheme: "dark" });
  await audit(page);

  await expect(page.getByRole("button", { name: "Resume" })).toBeFocused();
  await keys(page, "Enter");
  await expect(state(page)).toHaveText("Running");
  await expect(row(page, "clicks").getByRole("cell")).toHaveText(["clicks", "0", "3", "3", "0"]);
  await tab(page, "Rows");
  await expectRows(page.getByRole("main"), [
    ["c", "3", "NULL"],
    ["b", "2", "NULL"],
  ]);
  await tab(page, "Details");
  await expect.poll(() => workbench.pushQueries()).toEqual([]);
  await page.getByRole("tab", { name: "Details" }).press("ArrowRight");
  await page.reload();
  await expect(page.getByRole("tabpanel", { name: "Plan" })).toContainText("Filter");

  await press(page, "Terminate…");
  await expect(page.getByRole("dialog", { name: "Terminate COPIER?" })).toContainText("stops writing to BIG");
  await keys(page, "Escape");
  await page.reload();
  await expect(state(page)).toHaveText("Running");
  await press(page, "Terminate…");
  await press(page.getByRole("dialog"), "Terminate");
  await expect(state(page)).toHaveText("Ended");
  await page.reload();
  await expect(page.getByText("No query named COPIER is running")).toBeVisible();
});

test("a failed query keeps its errors once it has recovered", failingRequests, async ({ page, workbench }) => {
  const copy = "CREATE OR REPLACE STREAM copy AS SELECT * FROM timed;";
  await workbench.execute(`${createClicks}
    CREATE STREAM timed (n BIGINT) WITH (KAFKA_TOPIC='clicks', VALUE_FORMAT='JSON', TIMESTAMP='n');
    SET 'ksql.timestamp.throw.on.invalid'='true'; ${copy} ${click("a", -1)}`);
  await openQueries(page, workbench);
  await page.getByRole("link", { name: "CSAS_COPY" }).click();
  await expect(state(page)).toHaveText("Failed");
  await expect(page.getByRole("alert")).toContainText("before 1970");

  await workbench.execute(copy);
  await expect(state(page)).toHaveText("Running");
  await tab(page, "Errors");
  await expect(page.getByRole("listitem").first()).toHaveText(/before 1970.*\d\d:\d\d:\d\d UTC/);
  await audit(page);

  await workbench.stop();
  await expect(page.locator(".banners")).toContainText("As of");
  await expect(page.locator(".tab-bar")).toContainText("In –");
  await expect(page.getByRole("listitem").first()).toBeVisible();
});

test("another client's push query can be terminated, but not with --read-only", async ({ page, launch }) => {
  const server = await launch();
  await server.execute(copier);
  const reply = await fetch(server.url("/query"), {
    method: "POST",
    headers: { Authorization: `Bearer ${server.token}`, Accept: "application/json" },
    body: JSON.stringify({ ksql: "SELECT * FROM clicks EMIT CHANGES;" }),
  });
  await openQueries(page, await launch("--read-only", "--ksqldb", `http://me:${server.token}@${server.printed.host}`));
  await page.getByRole("link", { name: "COPIER" }).click();
  await expect(state(page)).toHaveText("Running");
  await expect(page.getByRole("button", { name: /Pause|Terminate/ })).toHaveCount(0);

  await openQueries(page, server);
  await page.getByRole("link", { name: "transient_CLICKS" }).click();
  await press(page, "Terminate…");
  await expect(page.getByRole("button", { name: "Pause" })).toHaveCount(0);
  await press(page.getByRole("dialog"), "Terminate");
  expect(await reply.text()).toContain("Query Completed");
});

test("a real server's paused query reads as paused, and a refusal is shown", async ({ page, replaying }) => {
  const [queries, sources] = [recorded("catalog/show-queries"), recorded("catalog/show-extended")];
  const paused = '"id":"CTAS_AGG_271","statusCount":{"PAUSED":1}';
  const workbench = await replaying((sql) => {
    const reply = queries(sql) ?? sources(sql);
    return (
      reply && { ...reply, chunks: [reply.chunks.join("").replaceAll(paused.replace("PAUSED", "RUNNING"), paused)] }
    );
  });
  await openQueries(page, workbench);
  await expect(row(page, "CTAS_WIN_273")).toContainText("Running");
  await expect(row(page, "CTAS_AGG_271")).toContainText("Paused");
  await expect(row(page, "transient_S").getByRole("cell").nth(6)).toHaveText("Not reported");

  await page.getByRole("link", { name: "CTAS_AGG_271" }).click();
  await expect(page.getByRole("region", { name: "Summary" })).toContainText("Rows readNot reportedRows written3");
  await expect(page.locator(".positions td")).toHaveText(["s", "0", "3", "3", "0"]);
  await press(page, "Resume");
  await expect(page.getByRole("dialog")).toContainText("first change to that cluster");
  await press(page.getByRole("dialog"), "Run");
  await expect(page.getByRole("alert")).toContainText("there is no query");
});
