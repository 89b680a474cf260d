import { auditBothThemes } from "./audit";
import {
  cell,
  click,
  createClicks,
  expect,
  expectLive,
  expectRows,
  fence,
  keys,
  open,
  press,
  retype,
  test,
  watchClicks,
} from "./fixtures";

test("a notebook can be run twice, and a change to a chain shows its plan first", async ({ page, workbench }) => {
  const chain = "CREATE STREAM a AS SELECT k, n FROM clicks;\nCREATE STREAM b AS SELECT k, n FROM a;";
  const parts = [createClicks, chain, `${click("a", 1)}\n${click("b", 2)}`, "SELECT k, n FROM clicks;"];
  await open(page, workbench, ...parts.map((sql) => fence(sql)));
  const inserted = [
    ["a", "1"],
    ["b", "2"],
  ];
  await press(page, "Run all");
  await expectRows(cell(page, 3), inserted);

  await page.goto("about:blank");
  await workbench.stop();
  await workbench.start();
  await page.goBack();
  await press(page, "Run all");
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("Insert these 2 rows again?");
  await auditBothThemes(page);
  await keys(page, "Tab", "Enter");
  await expectRows(cell(page, 3), inserted);
  await expect(cell(page, 0)).toContainText("Stream CLICKS is unchanged");
  await expect(cell(page, 1)).toContainText(/Stream B is unchanged; query \w+ is running/);
  await expect(cell(page, 2)).toContainText("Not inserted again into CLICKS");

  await retype(cell(page, 1), "CREATE STREAM a AS SELECT k, CAST(n AS DOUBLE) AS n FROM clicks;");
  await keys(page, "ControlOrMeta+Enter");
  await expect(dialog.getByRole("row", { name: "column N BIGINT DOUBLE" })).toBeVisible();
  await expect(dialog.locator("summary")).toHaveText([/Drop stream B/, /Drop stream A/, /stream A/, /stream B again/]);
  await expect(dialog).toContainText("Topics are kept");
  await dialog.locator("summary").last().click();
  await auditBothThemes(page);
  await keys(page, "Escape");
  await expect(cell(page, 1)).toContainText("Not run: it needs a yes first");
  await auditBothThemes(page);
  expect(JSON.stringify(await workbench.execute("DESCRIBE b;"))).not.toContain("DOUBLE");

  await press(cell(page, 1), "Run");
  await press(dialog, "Apply the plan");
  await expect(cell(page, 1)).toContainText("Stream A dropped and created again, with stream B");
  expect(JSON.stringify(await workbench.execute("DESCRIBE b;"))).toContain("DOUBLE");

  await retype(cell(page, 1), "CREATE STREAM a AS SELECT k, n AS m FROM clicks;");
  await press(cell(page, 1), "Run");
  await press(dialog, "Apply the plan");
  await expect(dialog).toContainText("Stream B would no longer work");
  await auditBothThemes(page);
  await press(dialog, "Apply the plan");
  await expect(cell(page, 1)).toContainText("Not created again");
  await auditBothThemes(page);
  await press(cell(page, 1), "Add as a cell");
  await expect(cell(page, 2).getByRole("textbox")).toHaveText("CREATE STREAM b AS SELECT k, n FROM a;");
});

test("a push query starts from a span or a time, and a table from its current state", async ({ page, workbench }) => {
  const at = (time: number, k: string) => `INSERT INTO clicks (ROWTIME, k, n) VALUES (${time}, '${k}', 1);`;
  await workbench.execute(`${createClicks} ${at(Date.UTC(2020, 0, 1, 9), "early")} ${at(Date.UTC(2020, 0, 1, 11), "late")}
    ${at(Date.now() - 60_000, "recent")} CREATE TABLE totals AS SELECT k, SUM(n) AS n FROM clicks GROUP BY k;`);
  await page.addInitScript(() => localStorage.setItem("ksql-zone", "Asia/Kolkata"));
  await open(page, workbench, fence(`SHOW TYPES;\n${watchClicks}`), fence("SELECT * FROM totals EMIT CHANGES;"));
  const feed = cell(page, 0);
  const start = feed.getByRole("combobox", { name: "Start from" });
  await press(feed, "Run");
  await expectLive(feed);
  await start.selectOption("Last 15 minutes");
  await expectRows(feed, [["recent", "1"]]);
  await expect(feed).toContainText("No types");
  await expect.poll(() => workbench.read("test.md")).toContain("{from=15m}");

  await start.selectOption("A time…");
  const time = page.getByRole("textbox", { name: "Time in Asia/Kolkata" });
  await time.fill("2020-02-30 10:00");
  await keys(page, "Enter");
  await expect(time).toBeVisible();
  await time.fill("2020-01-01 15:30");
  await auditBothThemes(page);
  await time.press("Enter");
  await expectRows(feed, [
    ["recent", "1"],
    ["late", "1"],
  ]);
  await expect(start.locator(":checked")).toHaveText("2020-01-01 15:30 Asia/Kolkata");
  await expect.poll(() => workbench.read("test.md")).toContain("2020-01-01T10:00:00Z");
  expect(await workbench.pushQueries()).toHaveLength(1);
  await expect(cell(page, 1).locator("option")).toHaveText(["Current state (default)", "Current state", "Now"]);
});

test("a cell says how big a topic is before it is read", async ({ page, workbench }) => {
  const thousand = `ARRAY[${Array(1000).fill(1)}]`;
  await workbench.execute(`CREATE STREAM seed (a ARRAY<INT>) WITH (KAFKA_TOPIC='seed', FORMAT='JSON', PARTITIONS=1);
    CREATE STREAM big AS SELECT EXPLODE(a) AS n FROM seed; ${`INSERT INTO seed VALUES (${thousand});`.repeat(120)}`);
  await expect.poll(async () => JSON.stringify(await workbench.execute("DESCRIBE big;"))).toContain('"records":120000');
  const queries = ["SELECT * FROM big EMIT CHANGES;", "PRINT 'BIG' LIMIT 2;", "SELECT * FROM seed EMIT CHANGES;"];
  await open(page, workbench, ...queries.map((sql, i) => fence(sql, i > 0 ? "from=earliest" : "")));
  await expect(page.locator(".backlog")).toHaveText(["Holds about 120K records", "Starts about 120K records back", ""]);
  await press(cell(page, 1), "Run");
  await expect(cell(page, 1).locator("tbody tr")).toHaveText([/NULL\{"N":1\}$/, /NULL\{"N":1\}$/]);
  await expect(cell(page, 1)).toContainText(/Key format: unknown.* · Value format: JSON/);
  await auditBothThemes(page);
});

test("a parameter restarts the SELECTs that use it, and nothing else", async ({ page, workbench }) => {
  await workbench.execute(`${createClicks} ${click("a", 1)} ${click("b", 2)}`);
  const who = "k = '$" + "{who}'";
  const statements = [
    click("c", 3),
    `SELECT n FROM clicks WHERE ${who};`,
    `SELECT n FROM clicks WHERE ${who} EMIT CHANGES;`,
    "SELECT n FROM clicks WHERE n > 2 EMIT CHANGES;",
  ];
  const front = "---\nparams:\n  who: {default: a, options: [a, b]}\n---\n";
  await open(page, workbench, front, fence(statements.join("\n"), "from=earliest"));
  await press(page, "Run all");
  await expectRows(cell(page, 0), [["1"], ["1"], ["3"]]);
  const before = await workbench.pushQueries();

  await page.getByRole("combobox", { name: "who" }).selectOption("b");
  await expectRows(cell(page, 0), [["2"], ["2"], ["3"]]);
  await expect(cell(page, 0)).toContainText("1 row inserted into CLICKS");
  await expect
    .poll(async () => (await workbench.pushQueries()).map((id) => before.includes(id)))
    .toEqual([true, false]);
  await press(cell(page, 0), "Stop");
  await expect.poll(() => workbench.pushQueries()).toEqual([]);
  await page.getByRole("combobox", { name: "who" }).selectOption("a");
  await expectRows(cell(page, 0), [["1"], ["2"], ["3"]]);
});

test("results lead on: to a description, to a fix, and to a table", async ({ page, workbench }) => {
  await workbench.execute(createClicks.replace("STREAM clicks", "STREAM `my-clicks`") + createClicks);
  const count = "SELECT k, COUNT(*) AS n FROM clicks GROUP BY k EMIT CHANGES;";
  await open(page, workbench, fence("DESCRIBE EXTENDED clicks;"), fence(count), fence("SHOW STREAMS;"));
  await press(cell(page, 2), "Run");
  await cell(page, 2).getByText("my-clicks", { exact: true }).click();
  await expect(cell(page, 3).getByRole("textbox")).toHaveText("DESCRIBE `my-clicks` EXTENDED;");
  await expect(cell(page, 3)).toContainText("Stream `my-clicks`");

  await press(cell(page, 1), "Run");
  await press(cell(page, 1), "Make it a table");
  await expect(cell(page, 2).getByRole("textbox")).toBeFocused();
  await keys(page, "ControlOrMeta+Enter");
  await expect(cell(page, 2)).toContainText("Table CLICKS_BY_K created");
});
