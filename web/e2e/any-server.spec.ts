// These run on the ksqlDB whose URL is in KSQL_SERVER, and without one on a second workbench.
// Others may be using that server, so they make names of their own, and drop what they made.
import { randomBytes } from "node:crypto";
import type { Page } from "@playwright/test";
import { test as base, cell, expect, expectLive, expectRows, fence, open, press } from "./fixtures";
import { expectLines, onCluster, panel } from "./screen-fixtures";
import type { Workbench } from "./workbench";

interface Sandbox {
  workbench: Workbench;
  /** The names of a stream that has been created, and of a table that a test may create. */
  stream: string;
  table: string;
  /** Runs statements beside the workbench, and gives the rows as lines of JSON. */
  run(sql: string): string;
}

const test = base.extend<{ sandbox: Sandbox }>({
  sandbox: async ({ launch }, use) => {
    const flags = process.env.KSQL_SERVER ? ["--ksqldb", process.env.KSQL_SERVER] : onCluster(await launch());
    const workbench = await launch(...flags);
    const stream = `WORKBENCH_TEST_${randomBytes(5).toString("hex").toUpperCase()}`;
    const table = `${stream}_SUMS`;
    const run = (sql: string) => workbench.command("run", ...flags, "--yes", "--format", "json", "-e", sql);
    run(
      `CREATE STREAM ${stream} (k STRING KEY, n BIGINT) WITH (KAFKA_TOPIC='${stream}', VALUE_FORMAT='JSON', PARTITIONS=1);`,
    );
    await use({ workbench, stream, table, run });
    run(`DROP TABLE IF EXISTS ${table} DELETE TOPIC; DROP STREAM ${stream} DELETE TOPIC;`);
  },
});

async function runAllAndAgree(page: Page): Promise<void> {
  await press(page, "Run all");
  await press(page.getByRole("dialog"), "Run");
}

test("a notebook builds a table, follows it, and stops", async ({ page, sandbox }) => {
  const { workbench, stream, table, run } = sandbox;
  await open(
    page,
    workbench,
    fence(`SET 'auto.offset.reset' = 'earliest'; SET 'cache.max.bytes.buffering' = '0';
      CREATE TABLE ${table} AS SELECT k, SUM(n) AS total FROM ${stream} GROUP BY k HAVING SUM(n) > 0;
      INSERT INTO ${stream} VALUES ('a', 9007199254740993);`),
    fence(`SELECT total FROM ${table} EMIT CHANGES;`),
  );
  await expect(page.locator("ksql-health .word")).toHaveText("healthy");
  await runAllAndAgree(page);
  await expectLive(cell(page, 1));
  await expectRows(cell(page, 1), [["9007199254740993"]]);
  await expect(page.locator("ksql-catalog")).toContainText(table);
  run(`INSERT INTO ${stream} VALUES ('b', 2); INSERT INTO ${stream} VALUES ('a', -9007199254740993);`);
  await expectRows(cell(page, 1), [["2"]]);

  const followers = () => run("SHOW QUERIES;").match(new RegExp(`transient_${table}`, "i"));
  expect(followers()).not.toBeNull();
  await press(cell(page, 1), "Stop");
  await expect.poll(followers, { timeout: 90_000 }).toBeNull();

  await page.goto(workbench.url(`/connections/ksqldb/sources/${table}`));
  await expect(page.locator("main")).toContainText("TOTAL");
  await page.goto(workbench.url("/connections/ksqldb/queries"));
  await expect(page.locator("main")).toContainText(`CTAS_${table}`);
});

test("an import shows in a pull query, in PRINT and on a screen", async ({ page, sandbox }) => {
  const { workbench, stream } = sandbox;
  const body = new FormData();
  body.set("yes", "true");
  body.set("file", new File(["k,n\na,1\n"], "a.csv"));
  const headers = { Authorization: `Bearer ${workbench.token}` };
  const address = workbench.url(`/connections/ksqldb/sources/${stream}/import`);
  expect(await (await fetch(address, { method: "POST", headers, body })).json()).toMatchObject({ written: 1 });

  await open(
    page,
    workbench,
    fence(`SELECT k, n FROM ${stream};`),
    fence(`PRINT '${stream}' FROM BEGINNING LIMIT 1;`),
    fence(`SELECT k, n FROM ${stream} EMIT CHANGES;`, "title=Feed from=earliest"),
    fence(`SELECT nope FROM ${stream} EMIT CHANGES;`),
  );
  await press(page, "Run all");
  await expectRows(cell(page, 0), [["a", "1"]]);
  await expect(cell(page, 1)).toContainText('{"N":1}');
  await expect(cell(page, 3).getByRole("alert")).toContainText("NOPE");
  await page.goto(workbench.url("/screens/test.md"));
  await expectLines(panel(page, "Feed"), "T a 1");
});
