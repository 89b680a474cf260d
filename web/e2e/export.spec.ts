import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Download, Locator } from "@playwright/test";
import { cell, click, createClicks, expect, failingRequests, fence, open, press, test } from "./fixtures";

async function pick(result: Locator, entry: string): Promise<void> {
  await press(result, "Export");
  await result.page().getByRole("menuitem", { name: entry }).click();
}

async function save(result: Locator, entry: string): Promise<Download> {
  return (await Promise.all([result.page().waitForEvent("download"), pick(result, entry)]))[0];
}

async function exported(result: Locator, entry: string): Promise<string> {
  return readFileSync(await (await save(result, entry)).path(), "utf8");
}

test("the page and the server export the same bytes, with every digit", async ({ page, workbench }) => {
  const texts = ["", "NULL", " =1", "@a", "'q", 'a;"b"\n', "a|b *c* _d_ e_f <g> &amp; \\", "http://www.x.org 東京"];
  const insert = (text: string) => `INSERT INTO exact (t) VALUES ('${text.replaceAll("'", "''")}');`;
  await workbench.execute(`
    CREATE STREAM exact (n BIGINT, d DECIMAL(10,4), a ARRAY<BIGINT>, b BOOLEAN, ts TIMESTAMP, t STRING)
      WITH (KAFKA_TOPIC='exact', VALUE_FORMAT='JSON', PARTITIONS=1);
    INSERT INTO exact VALUES (-9223372036854775807, 14.76, ARRAY[9007199254740993, 1], true, '2024-01-02T03:04:05.678', '-1+1');
    ${texts.map(insert).join("")}`);
  await open(page, workbench, fence("SELECT * FROM exact;"));
  const result = cell(page, 0);
  await press(result, "Run");
  await press(result, "Filter");
  await result.getByRole("searchbox").fill("t != NULL");
  await expect(result).toContainText("9 of 9 rows");

  const firstRows = {
    CSV: `\n-9223372036854775807,14.7600,"[9007199254740993,1]",true,2024-01-02T03:04:05.678,'-1+1\n`,
    "JSON Lines":
      '{"N":-9223372036854775807,"D":14.7600,"A":[9007199254740993,1],"B":true,"TS":"2024-01-02T03:04:05.678","T":"-1+1"}\n',
    Markdown: "| -9223372036854775807 | 14.7600 | \\[9007199254740993,1\\] | true | 2024-01-02T03:04:05.678 | -1+1 |\n",
  };
  for (const [format, firstRow] of Object.entries(firstRows)) {
    const fromServer = await exported(result, `All rows as ${format}`);
    expect(fromServer).toContain(firstRow);
    expect(await exported(result, `Rows shown as ${format}`)).toBe(fromServer);
  }
});

test("a pull query exports past the grid's cap, and a feed says what it lacks", async ({ page, workbench }) => {
  await workbench.execute(`${createClicks} ${click("a", 1)} SET 'auto.offset.reset' = 'earliest';
    CREATE STREAM many AS SELECT k, EXPLODE(GENERATE_SERIES(1, 12000)) AS n FROM clicks;`);
  await open(
    page,
    workbench,
    fence("SELECT n FROM many;", "id=all"),
    fence("SELECT n FROM many EMIT CHANGES LIMIT 12000;", "from=earliest"),
  );
  await press(page, "Run all");
  const [pull, feed] = [cell(page, 0), cell(page, 1)];
  await expect(pull).toContainText(/10,000 rows · incomplete/);
  const file = await save(pull, "All rows as CSV");
  expect(file.suggestedFilename()).toMatch(/all\.csv$/);
  const numbers = Array.from({ length: 12_000 }, (_, i) => `${i + 1}\n`);
  expect(readFileSync(await file.path(), "utf8")).toBe(`N\n${numbers.join("")}`);
  await expect(page.locator(".toast")).toHaveText("Exported 12,000 rows");

  await expect(feed).toContainText(/12,000 total.*2,000 older rows evicted/);
  expect(await exported(feed, "Rows shown as CSV")).toBe(`N\n${numbers.slice(2000).reverse().join("")}`);
  await expect(feed.getByRole("alert")).toContainText(/Exported 10,000 rows.*2,000 older rows evicted/);
});

test("an export that fails says why, and leaves no file", failingRequests, async ({ page, workbench }) => {
  await workbench.execute(createClicks + click("a", 1));
  await open(page, workbench, fence("SELECT * FROM clicks;"));
  const result = cell(page, 0);
  await press(result, "Run");
  await expect(result).toContainText("1 row");
  await workbench.execute("DROP STREAM clicks;");
  const files: Download[] = [];
  page.on("download", (file) => files.push(file));
  await pick(result, "All rows as CSV");
  await expect(result.getByRole("alert")).toContainText(/The export failed.*CLICKS/);
  expect(files).toEqual([]);
});

test("an export that breaks off is a failed download", failingRequests, async ({ page, launch }) => {
  const header = { header: { queryId: "q", schema: "`N` INTEGER" } };
  const failure = { errorMessage: { error_code: 50000, message: "the store went away" } };
  const ksqlDB = createServer((request, response) => {
    const answer = request.url?.startsWith("/query") ? [header, { row: { columns: [1] } }, failure] : [];
    response.end(JSON.stringify(request.url === "/info" ? { KsqlServerInfo: { version: "8.3.1" } } : answer));
  });
  await once(ksqlDB.listen(0, "127.0.0.1").unref(), "listening");
  const workbench = await launch("--ksqldb", `http://127.0.0.1:${(ksqlDB.address() as AddressInfo).port}`);
  await open(page, workbench, fence("SELECT n FROM t;"));
  const result = cell(page, 0);
  await press(result, "Run");
  expect(await (await save(result, "All rows as CSV")).failure()).not.toBeNull();
  await expect(result).toContainText(/The export broke off after 1 row.*the store went away/);
  ksqlDB.close();
});
