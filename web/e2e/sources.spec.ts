import type { Locator, Page } from "@playwright/test";
import { auditBothThemes } from "./audit";
import { cell, command, expect, expectRows, failingRequests, keys, open, pickFirst, press } from "./fixtures";
import { recorded, test } from "./replay";
import type { Workbench } from "./workbench";

const shop = `
  CREATE STREAM orders (id BIGINT KEY, status STRING, price DECIMAL(9,2), buyer STRUCT<city STRING, \`size\` INT>, tags ARRAY<STRING>)
    WITH (KAFKA_TOPIC='orders', VALUE_FORMAT='JSON', PARTITIONS=1);
  CREATE TABLE users (id STRING PRIMARY KEY, note STRING, vip BOOLEAN) WITH (KAFKA_TOPIC='users', VALUE_FORMAT='AVRO', PARTITIONS=1);
  CREATE STREAM paid AS SELECT * FROM orders WHERE status = 'paid';
  CREATE TABLE hourly AS SELECT status, COUNT(*) AS n FROM paid WINDOW TUMBLING (SIZE 1 HOUR) GROUP BY status;
  INSERT INTO orders (ROWTIME, id, status, price, buyer) VALUES (1000, 9007199254740993, 'paid', 10.50, STRUCT(city := 'Turin'));
  INSERT INTO orders (ROWTIME, id, status, price, buyer) VALUES (2000, 2, 'won''t pay', 1.25, STRUCT(city := 'Turin'));
  INSERT INTO orders (ROWTIME, id, status, price, buyer) VALUES (3000, 3, 'lost', 7.00, STRUCT(city := 'Lyon'));
  INSERT INTO users VALUES ('ada', 'first', true);`;

/** Goes to the list of streams and tables, and on to a path under it. */
async function visit(page: Page, workbench: Workbench, path = ""): Promise<void> {
  await page.goto(workbench.printed.href);
  const list = await page.getByRole("link", { name: "Streams and tables", exact: true }).getAttribute("href");
  await page.goto(workbench.url(`${list}${path}`));
}

const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const group = (within: Page | Locator, name: string) => within.getByRole("group", { name, exact: true });
const ksql = (page: Page) => region(page, "KSQL").locator(".draft");
const fact = (page: Page, term: string) => region(page, "Records").locator(`dt:text-is("${term}") + dd`);
const result = (page: Page) => page.locator(".source-view .output:visible");
const tabs = (page: Page) => page.locator(".source-tabs").getByRole("tab");
const names = (page: Page) => page.getByRole("row").locator("[role=cell]:first-child");

test(
  "a list of 1,000 is filtered, sorted and walked, and an update moves nothing",
  failingRequests,
  async ({ page, workbench }) => {
    const create = (name: string) =>
      `CREATE STREAM ${name} (n INT) WITH (KAFKA_TOPIC='many', VALUE_FORMAT='JSON', PARTITIONS=1);`;
    await workbench.execute(shop + Array.from({ length: 995 }, (_, i) => create(`s${i}`)).join(""));
    await visit(page, workbench);
    await expect(page.locator(".list-bar")).toContainText("1,000 in all");
    await expect(page.getByRole("row").nth(1)).toHaveText(/HOURLYtableHOURLYKAFKA, JSONtumbling.*10$/);
    expect(await page.getByRole("row").count()).toBeLessThan(60);

    await keys(page, "/", "ArrowDown", "End", "ArrowUp");
    const last = page.getByRole("link", { name: "S994" });
    await expect(last).toBeFocused();
    const place = await last.boundingBox();
    await workbench.execute(create("a_newcomer"));
    await expect(page.locator(".list-bar")).toContainText("1,001 in all");
    await expect(last).toBeFocused();
    expect(await last.boundingBox()).toEqual(place);

    await page.route("**/overview*", (route) => route.abort());
    await expect(page.locator(".list-failure")).toContainText(/As of .*does not answer/);
    await expect(last).toBeFocused();
    await page.unrouteAll();
    await press(page, "Retry");
    await expect(page.locator(".list-failure")).toBeEmpty();

    await press(page, "Records");
    await expect(names(page).first()).toHaveText("ORDERS");
    await page.getByRole("searchbox").fill("nothing");
    await press(page, "Clear the filter");
    await page.keyboard.type("avro table");
    await expect(names(page)).toHaveText(["USERS"]);
    await auditBothThemes(page);
    await page.keyboard.press("Enter");
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("USERS");
    await expect(page.locator(".side [aria-current=page]")).toBeInViewport();
    await expect(fact(page, "Value format")).toHaveText("AVRO");
  },
);

test("a source's page is reached from a notebook, and follows the source", async ({ page, workbench }) => {
  await workbench.execute(shop);
  await open(page, workbench, "# Notes");
  await page.locator("ksql-catalog").getByTitle("PAID", { exact: true }).click();
  await page.getByRole("link", { name: "Open the page of PAID" }).click();
  await expect(region(page, "Schema").locator("dt")).toHaveText([
    "ID",
    "STATUS",
    "PRICE",
    "BUYER",
    "CITY",
    "size",
    "TAGS",
  ]);
  await expect(region(page, "Definition")).toContainText("WHERE status = 'paid'");
  await press(page, "Show rows");
  await expect(region(page, "Sample rows")).toContainText("9007199254740993");
  const queries = region(page, "Written and read by").locator("tbody tr");
  await expect(queries).toContainText(["RunningWrites it fromORDERS", "RunningReads it intoHOURLY"]);
  await auditBothThemes(page);

  const reader = queries.last().getByRole("link").first();
  await reader.focus();
  await workbench.execute(`PAUSE ${await reader.textContent()}; INSERT INTO orders (id, status) VALUES (4, 'paid');`);
  await expect(queries.last()).toContainText("Paused");
  await expect(queries.last().getByRole("cell").last()).toHaveText("1");
  await expect(reader).toBeFocused();

  await queries.getByRole("link", { name: "HOURLY", exact: true }).click();
  await expect(fact(page, "Window")).toHaveText("TUMBLING (SIZE 1 HOUR)");
  await expect(tabs(page)).toHaveText(["Overview", "Build a query"]);
  await workbench.execute("DROP TABLE hourly;");
  await expect(page.getByText("There is no stream or table named HOURLY")).toBeVisible();
});

test("the form builds a query, runs it and puts it in a notebook", async ({ page, workbench }) => {
  await workbench.execute(shop);
  await visit(page, workbench, "/ORDERS");
  await expect(region(page, "Schema")).toBeVisible();
  await command(page, "Build a query");
  await expect(ksql(page)).toHaveText("SELECT * FROM ORDERS LIMIT 100;");
  await expect(group(page, "Columns").getByLabel("ROWOFFSET")).toBeDisabled();
  for (const name of ["ID", "BUYER->CITY"]) await group(page, "Columns").getByLabel(name, { exact: true }).check();

  await press(page, "Add a filter");
  await expect(ksql(page)).toHaveText("ID needs a value");
  await expect(page.getByRole("button", { name: "Run", exact: true })).toBeDisabled();
  await expect(page.getByText("3 rows")).toBeAttached(); // The sample, which adding a filter has read.
  await keys(page, "ArrowDown", "Tab", "ArrowDown", "ArrowDown", "Tab");
  await expect(group(page, "Filters").locator("datalist option")).toHaveText(["lost", "paid", "won't pay"]);
  await page.keyboard.type("paid");
  await page.keyboard.press("Tab");
  await page.keyboard.type("won't pay\n");
  await expect(ksql(page)).toHaveText(
    "SELECT ID, BUYER->CITY FROM ORDERS WHERE STATUS IN ('paid', 'won''t pay') LIMIT 100;",
  );
  await expectRows(result(page), [
    ["9007199254740993", "Turin"],
    ["2", "Turin"],
  ]);

  await page.getByLabel("A summary").check();
  await expect(page.getByLabel("Pull")).toBeDisabled();
  await group(page, "Group by").getByLabel("BUYER->CITY").check();
  await page.getByLabel("Function", { exact: true }).and(page.locator("select")).selectOption("SUM");
  await expect(page.getByLabel("Of the column").locator("option")).not.toContainText(["STATUS"]);
  await page.getByLabel("Of the column").selectOption("PRICE");
  await page.getByLabel("Kind of window").selectOption("Tumbling");
  await press(page, "Run");
  await expect(result(page).locator("tbody tr")).toHaveText([/Turin.*1970-01-01 00:01:00.*11\.75/]);
  await auditBothThemes(page);
  await press(region(page, "KSQL"), "Stop");
  await expect.poll(() => workbench.pushQueries()).toEqual([]);

  await press(page, "Add to a notebook");
  await pickFirst(page, "new notebook");
  await expect(cell(page, "SUM(PRICE) AS SUM_PRICE")).toContainText("WINDOW TUMBLING (SIZE 1 MINUTE)");
  await expect(page.getByRole("combobox", { name: /start/i })).toHaveValue("earliest");
});

test("on a cluster, nothing runs or is written unasked, and NULL is not empty text", async ({ page, launch }) => {
  const server = await launch();
  await server.execute(shop);
  await visit(page, await launch("--ksqldb", `http://anyone:${server.token}@${server.printed.host}`), "/USERS");
  const sample = region(page, "Sample rows");
  await expect(sample).toContainText("runs when you ask");
  await press(sample, "Show rows");
  await expectRows(sample, [["ada", "first", "true"]]);
  await page.getByRole("tab", { name: "Build a query" }).click();
  await expect(ksql(page)).toHaveText("SELECT * FROM USERS EMIT CHANGES LIMIT 100;");

  await keys(page, "ArrowRight");
  await expect(ksql(page)).toContainText("primary key ID needs");
  await page.getByRole("textbox", { name: "ID" }).fill("bo");
  await expect(ksql(page)).toHaveText("INSERT INTO USERS (ID, NOTE, VIP) VALUES ('bo', NULL, NULL);");
  await page.getByLabel("NOTE: Empty, not NULL").check();
  await region(page, "Row").getByLabel("VIP").selectOption("false");
  await press(page, "Insert");
  await expect(page.getByRole("dialog")).toContainText("first change to that cluster");
  await press(page.getByRole("dialog"), "Run");
  await expect(result(page)).toContainText(/inserted/i);
  await auditBothThemes(page);

  await page.getByRole("tab", { name: "Delete a key" }).click();
  await page.getByRole("textbox", { name: "ID" }).fill("ada");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toContainText(/Delete this key from USERS\?\s*IDada/);
  await press(page.getByRole("dialog"), "Delete the key");
  await expect(region(page, "Key")).toContainText("The tombstone is written");
  await page.getByRole("tab", { name: "Overview" }).click();
  await expectRows(sample, [["bo", '""', "false"]]);
});

test("a nested row is inserted with every digit, at a time in the user's zone", async ({ page, workbench }) => {
  await workbench.execute(shop);
  await page.addInitScript(() => localStorage.setItem("ksql-zone", "Asia/Kolkata"));
  await visit(page, workbench, "/ORDERS#insert");
  const type = (name: string, text: string) => page.getByRole("textbox", { name, exact: true }).fill(text);
  await type("PRICE", "1.234");
  await expect(ksql(page)).toContainText(/PRICE.*1\.234/);
  await expect(ksql(page)).not.toContainText("INSERT");
  await type("PRICE", "1.2");
  await type("ID", "9223372036854775807");
  await type("BUYER->size", "4");
  await type("TAGS", "[]");
  await type("ROWTIME", "1970-01-01 05:30:09");
  await page.keyboard.press("Enter");
  await expect(result(page)).toContainText(/inserted/i);
  await expect(ksql(page)).toContainText("VALUES (9000, ");
  await page.getByRole("tab", { name: "Overview" }).click();
  await press(page, "Show rows");
  await expect(region(page, "Sample rows").locator("tbody tr").last()).toHaveText(
    /9223372036854775807NULL1\.20.*"size":\s?4.*\[\]/,
  );
});

test("a drop shows the dependants in order, and deletes only the topics that are ticked", async ({
  page,
  workbench,
}) => {
  await workbench.execute(shop);
  await visit(page, workbench, "/ORDERS");
  await press(page, "Drop");
  const dialog = page.getByRole("dialog", { name: "Drop the stream ORDERS and 2 dependants?" });
  await expect(dialog.locator("summary")).toHaveText(["Drop table HOURLY", "Drop stream PAID", "Drop stream ORDERS"]);
  await auditBothThemes(page);
  await page.keyboard.press("Escape");

  await command(page, "Drop ORDERS");
  await dialog.getByLabel("Delete PAID and all its records").check();
  await press(dialog, "Drop");
  await expect(names(page)).toHaveText(["KSQL_PROCESSING_LOG", "USERS"]);
  const [shown] = await workbench.execute("SHOW TOPICS;");
  expect(shown?.topics).toMatchObject(
    ["HOURLY", "default_ksql_processing_log", "orders", "users"].map((name) => ({ name })),
  );
});

test("a file dropped on a source in the list is offered to that source", async ({ page, workbench }) => {
  await visit(page, workbench);
  await expect(page.locator(".banners")).toContainText("No streams or tables of your own yet");
  await workbench.execute(shop);
  const dataTransfer = await page.evaluateHandle(() => {
    const dragged = new DataTransfer();
    dragged.items.add(new File(["id,note\ncy,third\n"], "more.csv"));
    return dragged;
  });
  await names(page).getByText("USERS").dispatchEvent("drop", { dataTransfer });
  await expect(page.getByRole("dialog")).toContainText("third");
  await expect(page.getByRole("combobox", { name: "Into" })).toHaveValue("`USERS`");
  await expect(page.locator(".banners")).toBeEmpty();
});

test("read-only mode offers only what reads", async ({ page, launch }) => {
  await visit(page, await launch("--read-only"), "/KSQL_PROCESSING_LOG#insert");
  await expect(tabs(page)).toHaveText(["Overview", "Build a query"]);
  await page.getByRole("tab", { name: "Build a query" }).click();
  await expect(ksql(page)).toContainText("SELECT *");
  await expect(page.getByRole("button", { name: /Drop|Import|Add to a notebook/ })).toHaveCount(0);
});

test("the pages are drawn from what ksqlDB answers", async ({ page, replaying }) => {
  const answers = ["show-extended", "describe-extended", "describe-types", "describe-topic-gone"].map((name) =>
    recorded(`catalog/${name}`),
  );
  const workbench = await replaying((sql) => answers.map((answer) => answer(sql.replaceAll("`", ""))).find(Boolean));
  await visit(page, workbench);
  await expect(names(page)).toHaveText(["AGG", "KSQL_PROCESSING_LOG", "S", "T", "WIN"]);
  await expect(page.getByRole("row", { name: "WIN" }).last()).toContainText("tumblingNot reported");

  await names(page).getByRole("link", { name: "WIN" }).click();
  await expect(fact(page, "Window")).toHaveText("TUMBLING (SIZE 10 SECONDS)");
  await expect(fact(page, "In the topic")).toHaveText("Not reported");
  await expect(region(page, "Sample rows")).toContainText("SELECT * FROM WIN LIMIT 20;");
  await visit(page, workbench, "/T");
  await expect(region(page, "Sample rows")).toContainText("SELECT * FROM T EMIT CHANGES LIMIT 20;");
  await visit(page, workbench, "/HD");
  await expect(region(page, "Schema").locator("dd")).toHaveText(["BIGINT", "BYTES HEADER('x')"]);
  await expect(fact(page, "Row time")).toHaveText("AT_MS");
  await visit(page, workbench, "/QUIET");
  await expect(fact(page, "Topic")).toContainText("Topic is gone");
});
