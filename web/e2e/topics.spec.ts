import { audit } from "./audit";
import { click, createClicks, expect, failingRequests, keys, press, test } from "./fixtures";
import { recorded, test as replay } from "./replay";
import { column, createTopic, expectOffsets, openTopic } from "./topic-fixtures";

const countClicks = "CREATE TABLE totals AS SELECT k, COUNT(*) AS n FROM clicks GROUP BY k;";

test("a topic is created, written to and given a retention", failingRequests, async ({ page, workbench }) => {
  await page.goto(workbench.printed.href);
  await keys(page, "g", "t");
  await press(page, "New topic");
  const creating = page.getByRole("dialog", { name: "New topic" });
  await page.keyboard.type("my orders\n");
  await expect(creating.getByRole("alert")).toContainText("use only a-z");
  await audit(page);
  await creating.getByLabel("Name").fill("orders");
  await creating.getByLabel("Partitions").fill("4");
  await creating.getByLabel("Cleanup policy").selectOption("compact");
  await press(creating, "Create");
  await expect(page.getByText("This topic has no records.")).toBeVisible();
  await expect(page.locator(".topic-facts")).toContainText("0 records · compacted");

  await keys(page, "w");
  const writing = page.getByRole("dialog", { name: "Write a record" });
  await page.keyboard.type("a");
  await writing.getByLabel("Value", { exact: true }).fill('{"n":');
  await writing.getByLabel("Headers").fill("url: http://a\nempty:");
  await writing.getByLabel("Time").fill("2026-01-02 03:04:05.006");
  await press(writing, "Write");
  await expect(writing.getByRole("alert")).toContainText("not well-formed JSON");
  await page.emulateMedia({ colorScheme: "dark" });
  await audit(page);
  await writing.getByLabel("Value", { exact: true }).fill('{"n":1}');
  await press(writing, "Write");
  await expect(page.locator(".record-grid td")).toHaveText([
    "0",
    "0",
    "2026-01-02 03:04:05.006",
    "a",
    '{"n":1}',
    /^url=http:..a, empty=Empty/,
  ]);
  await expect(page.getByLabel("Value format").first()).toHaveValue("JSON");

  await keys(page, "w");
  await writing.getByLabel("Tombstone").check();
  await press(writing, "Write");
  await expect(page.locator("#confirm")).toContainText("deletes the key a from this compacted topic");
  await press(page, "Write the tombstone");
  await expect(column(page, "Value")).toContainText(["Tombstone", '{"n":1}']);
  await press(page.locator(".toast"), "Show");
  await expect(page.getByRole("heading", { name: "Partition 0, offset 1" })).toBeVisible();

  await press(page, "Cleanup and retention");
  const setting = page.getByRole("dialog", { name: "Cleanup and retention" });
  await setting.getByLabel("Cleanup policy").selectOption("delete");
  await setting.getByLabel("Retention").fill("7");
  await press(setting, "Save");
  await expect(page.locator("#confirm")).toContainText("more than 7 days ago will be deleted");
  await press(page, "Save and delete");
  await expect(page.locator(".topic-facts")).toContainText("2 records · kept for 7 days");
});

test(
  "deleting a topic names what is on it, and other tabs are told",
  failingRequests,
  async ({ page, context, workbench }) => {
    await workbench.execute(createClicks + countClicks + click("a", 1));
    const other = await context.newPage();
    await openTopic(other, workbench, "clicks");
    await expectOffsets(other, 0, 0);
    await page.goto(workbench.url("/connections/embedded/topics"));
    await expect(page.getByRole("row", { name: "clicks" }).getByRole("cell")).toHaveText([
      "clicks",
      "1",
      "1",
      /./,
      "CLICKS",
    ]);
    await page.keyboard.type("/clicks\n");
    await page.waitForURL("**/topics/clicks");
    await expectOffsets(page, 0, 0);
    await press(page, "Delete the topic");
    const question = page.locator("#confirm");
    await expect(question).toContainText(/its 1 record .*stream CLICKS.*CTAS_TOTALS/);
    await press(question, "Delete the topic");
    await expect(page.getByRole("row", { name: "TOTALS" })).toBeVisible();
    await expect(page.getByRole("row", { name: "clicks" })).toHaveCount(0);
    await other.bringToFront();
    await expect(other.getByRole("alert")).toContainText("This topic has been deleted");
    await other.reload();
    await expect(other.getByRole("alert")).toContainText("There is no topic of this name");
  },
);

test(
  "a list that cannot be read again keeps its counts, but no rates",
  failingRequests,
  async ({ page, workbench }) => {
    await workbench.execute(createClicks + click("a", 1));
    await page.goto(workbench.printed.href);
    await keys(page, "g", "t");
    const cells = page.getByRole("row", { name: "clicks" }).getByRole("cell");
    await expect(cells).toHaveText(["clicks", "1", "1", "0/s", "CLICKS"]);
    await workbench.stop();
    await expect(cells).toHaveText(["clicks", "1", "1", "–", "CLICKS"]);
    await expect(page.getByText("does not answer").filter({ visible: true })).toHaveCount(1);
  },
);

test("of 5,000 topics only those in view are drawn", async ({ page, workbench }) => {
  const topics = Array.from({ length: 5000 }, (_, n) => ({ name: `topic-${n}`, partitions: 1, records: n }));
  const json = { at: 0, topics, sources: [], queries: [], connectors: [] };
  await page.route("**/overview*", (route) => route.fulfill({ json }));
  await page.goto(workbench.printed.href);
  await keys(page, "g", "t");
  await expect(page.getByText("5,000 in all")).toBeVisible();
  expect(await page.getByRole("row").count()).toBeLessThan(100);
  await page.keyboard.type("/4321");
  await expect(page.getByRole("cell")).toContainText(["topic-4321", "1", "4,321"]);
});

test("with only ksqlDB, the page prints and says what Kafka would add", async ({ page, launch }) => {
  const server = await launch();
  await server.execute(createClicks + click("first", 1));
  const workbench = await launch("--ksqldb", `http://anyone:${server.token}@${server.printed.host}`);
  await page.goto(workbench.printed.href);
  await keys(page, "g", "t");
  await expect(page.getByText("This list is from SHOW TOPICS")).toBeVisible();
  await page.getByRole("link", { name: "clicks", exact: true }).click();
  const records = page.getByRole("region", { name: "Records" });
  const key = (name: string) => records.getByRole("gridcell", { name, exact: true });
  await expect(key("first")).toBeVisible();
  await expect(page.getByText("Access to Kafka would add")).toBeVisible();
  await expect(page.getByRole("button", { name: /Write a record|New topic/ })).toHaveCount(0);
  await audit(page);
  await keys(page, "t");
  await expect(key("first")).toHaveCount(0);
  await expect(records.locator(".state")).toHaveText("LIVE");
  await server.execute(click("second", 2));
  await expect(key("second")).toBeVisible();
  await press(records, "Stop");
  await expect(page.getByRole("button", { name: "Tail" })).toHaveAttribute("aria-pressed", "false");
});

test("read-only shows the records and offers no change", async ({ page, launch }) => {
  const workbench = await launch("--read-only");
  await expect(createTopic(workbench, "orders")).rejects.toThrow("--read-only");
  await openTopic(page, workbench, "default_ksql_processing_log");
  await expect(page.getByText("This topic has no records.")).toBeVisible();
  await keys(page, "w");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(page.getByRole("button", { name: /Write a record|New topic|Delete the topic|Cleanup/ })).toHaveCount(0);
});

replay("the list and PRINT are drawn from what ksqlDB really says", async ({ page, replaying }) => {
  const [listing, printing] = [recorded("catalog/show-topics"), recorded("print/json")];
  const workbench = await replaying((sql) =>
    sql.startsWith("PRINT") ? printing("PRINT 's' FROM BEGINNING LIMIT 3;") : listing(sql),
  );
  await page.goto(workbench.printed.href);
  await page.getByRole("link", { name: "Topics", exact: true }).click();
  await expect(page.getByRole("row", { name: "WIN" }).getByRole("cell")).toContainText(["WIN", "1", "Not reported"]);
  await page.getByRole("link", { name: "WIN", exact: true }).click();
  await expect(page.getByRole("region", { name: "Records" })).toContainText(/Value format: JSON/);
  await expect(page.getByRole("gridcell", { name: /^\d{4}-\d\d-\d\d / })).toHaveCount(3);
});
