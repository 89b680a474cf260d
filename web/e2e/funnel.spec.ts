import type { Locator, Page } from "@playwright/test";
import { auditBothThemes } from "./audit";
import { cell, click, createClicks, expect, expectRows, failingRequests, fence, keys, open, press } from "./fixtures";
import { recorded, test } from "./replay";

const createRaw = "CREATE STREAM raw (v STRING) WITH (KAFKA_TOPIC='clicks', VALUE_FORMAT='KAFKA');";
const raw = (value: string) => `INSERT INTO raw (v) VALUES ('${value}');`;
const clickAt = (time: number) => `INSERT INTO clicks (ROWTIME, k, n) VALUES (${time}, 'a', 1);`;

function funnel(within: Locator): Locator {
  return within.getByRole("group", { name: "Funnel" });
}

function stage(within: Locator, label: string): Locator {
  return funnel(within).getByRole("listitem").filter({ hasText: label }).first();
}

async function run(page: Page, which: number): Promise<Locator> {
  await cell(page, which).getByRole("textbox").press("ControlOrMeta+Enter");
  return cell(page, which);
}

test("a quiet topic offers its beginning, where a bad record has its offset and cause", async ({ page, workbench }) => {
  await workbench.execute(createClicks + createRaw + raw("{n:1}"));
  await open(page, workbench, fence("SELECT k, n FROM clicks EMIT CHANGES;"));
  const feed = await run(page, 0);
  await expect(funnel(feed)).toContainText("Why no rows?");
  await expect(funnel(feed)).toContainText("started from now, and no record has arrived in CLICKS since");
  await press(feed, "Start from the beginning");

  await expect(stage(feed, "Not decoded")).toContainText("Cause");
  await expect(stage(feed, "Not decoded").locator("strong")).toHaveText("1");
  const see = feed.getByRole("button", { name: "samples: Not decoded" });
  await see.press("Enter");
  const sample = feed.getByRole("table", { name: "Samples: Not decoded" }).getByRole("row").nth(1);
  await expect(sample).toContainText('"{n:1}" is not valid JSON');
  await expect(sample.getByRole("link")).toHaveAttribute("href", /\/topics\/clicks\?partition=0&offset=0$/);
  await workbench.execute(raw("<n>2</n>"));
  await expect(stage(feed, "Not decoded").locator("strong")).toHaveText("2");
  await expect(see).toBeFocused();
  await auditBothThemes(page);

  await workbench.execute(click("a", 1));
  await expectRows(feed.getByRole("tabpanel"), [["a", "1"]]);
  await expect(funnel(feed)).toBeHidden();
  const toggle = feed.getByRole("button", { name: "Funnel", exact: true });
  await expect(toggle).toBeFocused();
  await keys(page, "Enter");
  await expect(funnel(feed)).toContainText("read 3 records and emitted 1 row, but lost 2");
});

test("a filter shows the values that it saw, and a pull query the keys that there are", async ({ page, workbench }) => {
  const inserts = ["ios", "ios", "<b>web</b>"].map((t) => `INSERT INTO clicks (k, n, t) VALUES ('a', 1, '${t}');`);
  await workbench.execute(`SET 'auto.offset.reset' = 'earliest';${createClicks}${inserts.join("")}
    CREATE TABLE counts AS SELECT t, COUNT(*) AS n FROM clicks GROUP BY t;`);
  const cells = [
    fence("SELECT t FROM clicks WHERE t = 'iOS' EMIT CHANGES;", "from=earliest"),
    fence("SELECT * FROM counts WHERE t = 'tv';"),
  ];
  await open(page, workbench, ...cells);
  const feed = await run(page, 0);
  await expect(funnel(feed)).toContainText("case matters, and the values seen are 'ios' (2) and '<b>web</b>' (1)");
  await expect(stage(feed, "Filtered out").locator("strong")).toHaveText("3");
  await press(feed, "Use 'ios'");
  await expectRows(feed, [["ios"], ["ios"]]);
  await expect(feed.getByRole("textbox")).toContainText("t = 'ios'");
  await expect(funnel(await run(page, 1))).toContainText("COUNTS has no row with the key 'tv'; its keys include");
});

test("EMIT FINAL shows stream time and the timestamp that closes its window", async ({ page, workbench }) => {
  await workbench.execute(createClicks + clickAt(1000));
  const count = `SELECT k, COUNT(*) FROM clicks WINDOW TUMBLING (SIZE 10 SECONDS, GRACE PERIOD 0 SECONDS)
GROUP BY k EMIT FINAL;`;
  await open(page, workbench, fence(count, "from=earliest"));
  const table = await run(page, 0);
  await expect(funnel(table)).toContainText("The open window closes after 9 s more of stream time");
  await expect(funnel(table)).toContainText("timestamp of 1970-01-01 00:00:10 UTC (ROWTIME 10000)");
  const timeline = table.getByRole("group", { name: "Window timeline" });
  await expect(timeline).toContainText("Stream time 00:00:01");
  await expect(timeline).toContainText("Open · 1 row held");
  await expectRows(table, []);
  await auditBothThemes(page);

  await workbench.execute(clickAt(10_000));
  await expectRows(table, [["a", "1"]]);
  await expect(timeline).toContainText("Closed · 1 row emitted");
  await expect(timeline).toContainText("Closes at 00:00:20");
  await expect(stage(table, "Read")).toBeHidden();
});

test("rows with NULLs are explained briefly, and healthy rows are left alone", async ({ page, workbench }) => {
  await workbench.execute(`${createClicks}${clickAt(1000)}
    CREATE TABLE users (k STRING PRIMARY KEY, name STRING) WITH (KAFKA_TOPIC='users', VALUE_FORMAT='JSON', PARTITIONS=1);
    INSERT INTO users (ROWTIME, k, name) VALUES (2000, 'a', 'Ada');
    CREATE STREAM typo (nmae STRING) WITH (KAFKA_TOPIC='users', VALUE_FORMAT='JSON');`);
  const cells = [
    "SELECT k, t FROM clicks;",
    "SELECT n, name FROM clicks c LEFT JOIN users u ON c.k = u.k EMIT CHANGES;",
    "SELECT * FROM typo;",
  ];
  await open(page, workbench, ...cells.map((sql) => fence(sql, "from=earliest")));
  const asked = page.waitForResponse(/\/funnel\?/);
  const healthy = await run(page, 0);
  await asked;
  const joined = await run(page, 1);
  await expectRows(joined, [["1", "NULL"]]);
  await expect(funnel(joined)).toContainText("came later (1970-01-01 00:00:02 UTC) than the stream's row");
  await expect(funnel(healthy)).toBeHidden();
  await press(joined, "Details");
  await expect(stage(joined, "Joined to NULLs")).toContainText("Cause");
  await press(joined, "Hide the funnel");
  await expect(funnel(joined)).toBeHidden();
  await expect(funnel(await run(page, 2))).toContainText("have no field NMAE, but they have NAME");
});

test(
  "a persistent query's funnel is a click away, and asks only on show",
  failingRequests,
  async ({ page, workbench }) => {
    await workbench.execute(createClicks);
    await open(page, workbench, fence("CREATE STREAM big AS SELECT * FROM clicks WHERE n > 9;"));
    await page.clock.install();
    let asked = 0;
    page.on("request", (request) => (asked += Number(request.url().includes("/funnel?"))));
    const create = await run(page, 0);
    await workbench.execute(click("a", 1) + click("a", 5));
    await expect(create).toContainText("is running");
    await page.clock.runFor(5000);
    expect(asked).toBe(0);
    await press(create, "Funnel");
    await expect(funnel(create)).toContainText("no record has N > 9; the values seen run from 1 to 5");

    await page.route(/\/funnel\?/, (route) => route.abort());
    await expect(funnel(create)).toContainText("Not up to date");
    await expect(stage(create, "Read").locator("strong")).toHaveText("2");
    await page.unrouteAll();
    await workbench.execute("PAUSE ALL;");
    await expect(funnel(create)).toContainText("The query is paused");
    await expect(funnel(create)).not.toContainText("Not up to date");

    await press(create, "Funnel");
    await expect(funnel(create)).toBeHidden();
    const whileShown = asked;
    await page.clock.runFor(5000);
    expect(asked).toBe(whileShown);
  },
);

test("a real server's funnel has what it reports, and says what it does not", async ({ page, replaying }) => {
  const [queries, sources, badRecord] = ["catalog/show-queries", "catalog/show-extended", "push/bad-record"].map(
    recorded,
  );
  const [id, loggedId] = ["transient_S_2261180256065392901", "transient_S_1866304571561162783"];
  const workbench = await replaying((sql) => {
    const log = badRecord?.(sql.replace(id, loggedId));
    if (log) return { ...log, chunks: [log.chunks.join("").replaceAll(loggedId, id)] };
    return queries?.(sql.replaceAll("`", "").replace(/;?$/, ";")) ?? sources?.(sql);
  });
  await page.goto(workbench.url(`/connections/ksqldb/queries/${id}?token=${workbench.token}&tab=funnel`));
  const main = page.getByRole("main");
  await expect(funnel(main)).toContainText("This server reports no counts");
  await expect(stage(main, "Filtered out")).toContainText("Not reported");
  await expect(funnel(main).getByRole("definition").first()).toContainText("the server's default");
  await press(main, "Search the processing log");
  await expect(funnel(main)).toContainText("Failed to deserialize value from topic: s.");
  await auditBothThemes(page);
});
