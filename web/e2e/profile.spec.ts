import type { Page } from "@playwright/test";
import { audit, auditBothThemes } from "./audit";
import { cell, expect, keys, press, rows, test } from "./fixtures";
import type { Workbench } from "./workbench";

/** Leaves a topic that no stream reads, with these keys and values as they are. */
async function write(workbench: Workbench, records: [key: string, value: string | null][]): Promise<void> {
  const inserts = records.map(([k, v]) => `INSERT INTO raw VALUES ('${k}', ${v === null ? "NULL" : `'${v}'`});`);
  await workbench.execute(`CREATE STREAM raw (k STRING KEY, v STRING) WITH (KAFKA_TOPIC='orders.v2', FORMAT='KAFKA', PARTITIONS=1);
    ${inserts.join("\n")} DROP STREAM raw;`);
}

async function visit(page: Page, workbench: Workbench) {
  await page.goto(workbench.printed.href);
  await page.getByRole("link", { name: "Topics", exact: true }).click();
  await page.getByRole("link", { name: "orders.v2" }).click();
  return page.getByRole("region", { name: "Profile" });
}

const orders: [string, string | null][] = [
  ["order-123456", '{"id":1,"u":{"tags":["a"]},"group":{"size":1},"user-id":2,"placed":1700000000000}'],
  ["abcdefgh", '{"id":3000000000,"p":1.5,"placed":1700000001000}'],
  ["order-gone", null],
  ["order-bad", "<b>not JSON"],
  ["order-late", '{"id":4}'],
];

test("a topic becomes a stream whose values are not NULL", async ({ page, workbench }) => {
  await write(workbench, orders);
  const profile = await visit(page, workbench);
  await expect(profile.getByRole("status")).toHaveText("Newest 5 records: 3 rows, 1 tombstone, 1 would be skipped");
  await expect(profile.getByRole("row", { name: "`group`" })).toContainText(/STRUCT.*66\.7%.*Reserved word/);
  await expect(profile.getByRole("row", { name: "TAGS" })).toContainText("ARRAY<STRING>");
  await audit(page);

  await press(profile, "1 would be skipped");
  await expect(profile.getByRole("row").nth(1)).toContainText('"<b>not JSON" is not valid JSON');
  await press(profile, "3");
  await expect(page.getByRole("heading", { name: "Partition 0, offset 3" })).toBeVisible();

  await press(profile, "Create stream");
  await expect(cell(page, 0)).toContainText("CREATE STREAM ORDERS_V2");
  await press(page, "Run all");
  await expect
    .poll(async () => (await rows(cell(page, 1))).map((row) => row.filter((value) => value !== "NULL").sort()))
    .toEqual([
      ["4", "order-late"],
      ["1.5", "1700000001000", "3000000000", "abcdefgh"],
      ["1", "1700000000000", "2", "order-123456", '{"TAGS":["a"]}', '{"size":1}'],
    ]);
});

test("in the flow that is one click, unless a record would be skipped", async ({ page, workbench }) => {
  const flow = workbench.url(`/connections/embedded/flow?token=${workbench.token}`);
  await write(workbench, orders.slice(0, 2));
  await page.goto(flow);
  await press(page, "Create stream on orders.v2");
  await expect(cell(page, 0)).toContainText(/CREATE STREAM ORDERS_V2.*PLACED BIGINT.*'JSON'/);

  await write(workbench, orders.slice(2));
  await page.goto(flow);
  await press(page, "Create stream on orders.v2");
  await expect(page.getByRole("region", { name: "Profile" })).toContainText("1 would be skipped");
});

test("the statement follows the choices, and an edit is tried on the sample", async ({ page, workbench }) => {
  await write(workbench, []);
  const profile = await visit(page, workbench);
  const [statement, summary] = [profile.getByRole("textbox", { name: "KSQL" }), profile.getByRole("status")];
  await expect(summary).toHaveText("No records to sample yet");
  await expect(profile.getByRole("button", { name: "Create stream" })).toBeDisabled();
  await write(workbench, orders);
  await expect(summary).toContainText("Newest");
  await page.reload(); // That sample may have been taken between two of the inserts.
  await expect(summary).toContainText("1 would be skipped");
  await profile.getByRole("button", { name: "Preview DDL" }).press("Enter");
  await keys(page, "Tab", "Tab");
  await page.keyboard.type("ksql_processing_log");
  await expect(profile).toContainText("KSQL_PROCESSING_LOG already exists");
  await keys(page, "ControlOrMeta+a");
  await page.keyboard.type("mine");
  await keys(page, "Tab", "ArrowDown", "Tab", "ArrowDown");
  await expect(statement).toContainText(/CREATE TABLE MINE.*PRIMARY KEY.*TIMESTAMP = 'PLACED'/);
  await expect(summary).toContainText("2 would be skipped");
  await auditBothThemes(page);

  await statement.press("ControlOrMeta+a");
  await keys(page, "Delete");
  await page.keyboard.insertText("CREATE STREAM s (id BOOLEAN) WITH (KAFKA_TOPIC='orders.v2', VALUE_FORMAT='JSON');");
  await expect(summary).toContainText("0 rows, 1 tombstone, 4 would be skipped");
  await expect(profile.getByLabel("Name")).toBeDisabled();
  await press(profile, "Discard my edits");
  await expect(profile.getByRole("button", { name: "Create table" })).toBeVisible();

  await page.getByRole("combobox", { name: "Value" }).selectOption("STRING");
  await expect(statement).toContainText("ROWVAL STRING");
  await press(profile, "Add to a notebook");
  await expect(page.getByRole("option", { name: "tour.md" })).toBeVisible();
  await keys(page, "Escape");
  await profile.getByRole("button", { name: "Preview DDL" }).press("p");
  await expect(statement).toBeHidden();
});

test("with only a ksqlDB URL it goes by PRINT, and says so", async ({ page, launch }) => {
  const server = await launch();
  await write(server, orders);
  const workbench = await launch("--read-only", "--ksqldb", `http://anyone:${server.token}@${server.printed.host}`);
  const profile = await visit(page, workbench);
  await expect(profile.getByRole("status")).toHaveText("Oldest 5 records: 3 rows, 1 tombstone, 1 would be skipped");
  await expect(profile).toContainText("the sample is PRINT's text");
  await expect(profile.getByRole("row", { name: "ROWKEY" })).toContainText(/STRING KEY.*abcdefgh/);
  await expect(profile.getByRole("button", { name: "Create stream" })).toHaveCount(0);
});
