import { audit } from "./audit";
import { test } from "./fake-cluster";
import { cell, expect, expectRows, fence, open, press } from "./fixtures";
import { expectLines, expectState, panel } from "./screen-fixtures";

const orders = {
  topic: "orders",
  partitions: 1,
  records: [{ key: "a", value: '{"status":"paid"}' }],
};
const createOrders =
  "CREATE STREAM orders (id STRING KEY, status STRING) WITH (KAFKA_TOPIC='orders', VALUE_FORMAT='JSON');";
const createPaid = "CREATE STREAM paid AS SELECT * FROM orders WHERE status = 'PAID';";

test("lists say where each topic is, and queries wait for a cluster that goes", async ({ page, launch, cluster }) => {
  await cluster.run(orders, { topic: "PAID", partitions: 1 });
  const workbench = await launch(...cluster.flags);
  await workbench.execute(createOrders + createPaid);

  const watch = fence("SELECT * FROM orders EMIT CHANGES;", "from=earliest title=Orders");
  await open(page, workbench, fence("SHOW TOPICS;"), watch, fence("PRINT 'orders' FROM BEGINNING;"));
  await press(page, "Run all");
  await expect(cell(page, 0).getByRole("row", { name: "PAID" })).toContainText("local, hides the cluster's");
  await expect(cell(page, 0).getByRole("row", { name: "orders" })).toContainText("cluster");
  await expect(page.locator("ksql-catalog [data-name=ORDERS] summary")).toContainText("cluster");
  await expect(page.locator("ksql-catalog [data-name=PAID] summary")).toContainText("local");
  await expectRows(cell(page, 1), [["a", "paid"]]);

  const other = await page.context().newPage();
  await other.goto(workbench.url("/connections/kafka/topics"));
  await expect(other.getByRole("row", { name: /^PAID/ })).toContainText("local, hides the cluster’s");
  await expect(other.getByRole("row", { name: /^orders/ })).toContainText("cluster");
  await audit(other);

  await other.goto(workbench.url("/connections/kafka/screens/test.md"));
  await expectLines(panel(other, "Orders"), "T a paid");
  await expect(cell(page, 2)).toContainText("1 total");

  await cluster.run({ stop: true });
  await expect(cell(page, 1)).toContainText("The query is waiting, and will go on by itself");
  await expect(cell(page, 2)).toContainText(/No rows for .*: the connection is unhealthy/);
  await expectState(panel(other, "Orders"), "Behind");
  await expect(panel(other, "Orders").locator("footer")).toHaveText("The query is waiting for the cluster.");
  await other.goto(workbench.url("/connections/kafka/flow"));
  await expect(other.locator("[data-id='topic:orders']")).toContainText("cluster");
  await expect(other.locator("[data-kind=query]")).toContainText("Waiting");
});

test("Debug here rebuilds a server's query, and says why it has no rows", async ({ page, launch, cluster }) => {
  await cluster.run(orders);
  const server = await launch(...cluster.flags);
  await server.execute(createOrders + createPaid);
  const workbench = await launch("--ksqldb", `http://anyone:${server.token}@${server.printed.host}`, ...cluster.flags);

  await page.goto(workbench.url(`/connections/ksqldb/queries/CSAS_PAID_3?token=${workbench.token}`));
  await press(page, "Debug here");
  await expect(page).toHaveURL(/\/connections\/ksqldb-local\/notebooks\/debug-csas_paid_3\.md$/);
  await press(page, "Run all");
  const funnel = page.getByRole("group", { name: "Funnel" }).first();
  await expect(funnel).toContainText("Why no rows?");
  await expect(funnel).toContainText("'paid'");
  expect(await server.pushQueries()).toEqual([]);
  expect(workbench.read("debug-csas_paid_3.md")).not.toContain(server.token);
});

test("without Kafka access, Debug here says what it needs", { tag: "@failing-requests" }, async ({ page, launch }) => {
  const server = await launch();
  const workbench = await launch("--ksqldb", `http://anyone:${server.token}@${server.printed.host}`);
  await page.goto(workbench.url(`/connections/ksqldb/sources/KSQL_PROCESSING_LOG?token=${workbench.token}`));
  await press(page, "Debug here");
  await expect(page.locator(".banners")).toContainText("--kafka BROKERS");
});
