import { auditBothThemes } from "./audit";
import { test } from "./fake-cluster";
import { expect, failingRequests, keys, press } from "./fixtures";
import { column } from "./topic-fixtures";

const order = '{"type":"record","name":"Order","fields":[{"name":"amount","type":"int"}]}';

test(
  "a cluster's topic shows its committed records and its groups",
  failingRequests,
  async ({ page, cluster, launch }) => {
    const frame = await cluster.register("orders-value", order);
    const orders = (...amounts: number[]) => amounts.map((n) => ({ key: "k", value: Uint8Array.of(...frame, 2 * n) }));
    await cluster.run(
      { topic: "orders", partitions: 2, records: orders(1, 2), transaction: "commit" },
      { topic: "orders", records: orders(50, 51), transaction: "abort" },
      { topic: "orders", group: "billing", reads: 1 },
    );
    const workbench = await launch(...cluster.flags);
    await page.goto(workbench.printed.href);
    await keys(page, "g", "t");
    await expect(page.getByRole("row", { name: "orders" })).toContainText("≤ 6");
    await page.getByRole("link", { name: "orders" }).click();
    await expect(column(page, "Value")).toHaveText(['{"amount":2}', '{"amount":1}']);
    await expect(page.locator(".topic-facts")).toContainText("up to 6 records");
    await expect(page.getByRole("button", { name: "Delete the topic" })).toBeHidden();

    const groups = page.getByRole("region", { name: "Consumer groups" });
    await press(groups, "billing");
    await expect(groups.locator("tbody tr")).toHaveText([
      /^billingStable1In 1 partition5$/,
      /^Partition 0billing-1 on .+15$/,
      /^Partition 1billing-1 on .+None$/,
    ]);
    await auditBothThemes(page);

    await keys(page, "t");
    await cluster.run({ topic: "orders", records: orders(3), transaction: "commit" });
    await expect(column(page, "Offset")).toHaveText(["6", "1", "0"]);

    await keys(page, "w");
    const writing = page.getByRole("dialog", { name: "Write a record" });
    await writing.getByLabel("Value", { exact: true }).fill('{"amount":4}');
    await press(writing, "Write");
    const question = page.locator("#confirm");
    await expect(question).toContainText(
      `Write to the topic orders?This is a real cluster: kafka, at ${cluster.kafka}.`,
    );
    await press(question, "Cancel");
    await press(writing, "Write");
    await press(question, "Write");
    await expect(column(page, "Value")).toHaveText([4, 3, 2, 1].map((n) => `{"amount":${n}}`));

    await cluster.run({ stop: true });
    await expect(page.getByRole("alert").first()).toContainText("the Kafka cluster is unavailable");
    await expect(column(page, "Value")).toHaveCount(4);
  },
);

test("beside ksqlDB, each change to a cluster's topic is asked about", async ({ page, cluster, launch }) => {
  const server = await launch();
  const ksqldb = `http://anyone:${server.token}@${server.printed.host}`;
  const workbench = await launch("--ksqldb", ksqldb, "--kafka", cluster.kafka);
  await page.goto(workbench.printed.href);
  await keys(page, "g", "t");
  const question = page.locator("#confirm");
  const agree = async (title: string, action: string) => {
    await expect(question.getByRole("heading")).toHaveText(title);
    await expect(question).toContainText(`This is a real cluster: ksqldb, at ${cluster.kafka}.`);
    await press(question, action);
  };

  await press(page, "New topic");
  await page.keyboard.type("events\n");
  await agree("Create the topic events?", "Create");
  await expect(page.locator(".topic-facts")).toContainText("0 records · kept for ever");
  await expect(page.getByText("None that this connection may see has read the topic")).toBeVisible();

  await press(page, "Cleanup and retention");
  const setting = page.getByRole("dialog", { name: "Cleanup and retention" });
  await setting.getByLabel("Retention").fill("7");
  await press(setting, "Save");
  await agree("Let events delete records?", "Save and delete");
  await expect(page.locator(".topic-facts")).toContainText("kept for 7 days");

  await cluster.run({ topic: "events", records: [{ value: Uint8Array.of(0, 0, 0, 0, 9, 2) }] });
  await expect(page.getByText("but the connection has no schema registry")).toBeVisible();

  await press(page, "Delete the topic");
  await agree("Delete the topic events?", "Delete the topic");
  await expect(page.getByRole("row", { name: "processing_log" })).toBeVisible();
  expect(await page.getByRole("row", { name: "events" }).count()).toBe(0);
});
