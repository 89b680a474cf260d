import { readFileSync } from "node:fs";
import type { Locator, Page } from "@playwright/test";
import { auditBothThemes } from "./audit";
import {
  cell,
  click,
  createClicks,
  expect,
  expectLive,
  expectRows,
  fence,
  open,
  press,
  rows,
  test,
  watchClicks,
} from "./fixtures";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

async function type(page: Page, ...keys: string[]): Promise<void> {
  for (const key of keys) await page.keyboard.press(key);
}

function expectCopied(page: Page, text: string): Promise<void> {
  return expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(text);
}

/** The cell that the focused grid names to a screen reader. */
async function cursor(grid: Locator): Promise<Locator> {
  await expect(grid).toBeFocused();
  return grid.locator(`#${await grid.getAttribute("aria-activedescendant")}`);
}

test("a delete leaves the table and is marked among its changes", async ({ page, workbench }) => {
  await workbench.execute(createClicks);
  await open(page, workbench, fence("SELECT k, SUM(n) FROM clicks GROUP BY k HAVING SUM(n) > 0 EMIT CHANGES;", "x=K"));
  const result = cell(page, 0);
  await press(result, "Run");
  await expectLive(result);
  await workbench.execute(click("a", 5));
  await expectRows(result, [["a", "5"]]);
  await workbench.execute(click("a", 2));
  await expect(result.getByRole("gridcell", { name: "7", exact: true })).toHaveAttribute("data-delta", "+2");
  await workbench.execute(click("a", -9));
  await expectRows(result, []);

  await result.getByRole("tab", { name: "Table" }).press("ArrowRight");
  await expect(result.locator("tbody tr")).toHaveText([/Deleted.*a/, /a7$/, /a5$/]);
  await expect.poll(() => workbench.read("test.md")).toContain("view=changes");
  await auditBothThemes(page);

  await page.reload();
  await press(result, "Run");
  await expect(result.getByRole("tab", { selected: true })).toHaveText("Changes");
  await result.getByRole("tab", { name: "Table" }).click();
  await expect.poll(() => workbench.read("test.md")).toContain("{x=K}");
});

test("a table begins with its state and follows, and a pause loses nothing", async ({ page, workbench }) => {
  const put = (k: string, n: number) => `INSERT INTO totals VALUES ('${k}', ${n});`;
  await workbench.execute(`
    CREATE TABLE totals (k STRING PRIMARY KEY, n INT) WITH (KAFKA_TOPIC='totals', VALUE_FORMAT='JSON', PARTITIONS=1);
    ${put("a", 1)} ${put("a", 2)}`);
  await open(page, workbench, fence("SELECT * FROM totals EMIT CHANGES;"));
  const result = cell(page, 0);
  await press(result, "Run");
  await expectRows(result, [["a", "2"]]);
  await workbench.execute(put("a", 3));
  await expectRows(result, [["a", "3"]]);

  await press(result, "Pause");
  await workbench.execute(put("a", 4) + put("b", 9));
  await expect(result.locator(".flow")).toContainText(/2 waiting.*5 total/);
  await expect(result.locator(".state")).toHaveText("PAUSED");
  await result.getByRole("columnheader", { name: "N" }).last().click();
  expect(await rows(result)).toEqual([["a", "3"]]);
  await press(result, "Resume");
  await workbench.execute(put("a", 10));
  await expectRows(result, [
    ["b", "9"],
    ["a", "10"],
  ]);
});

test("the keyboard sorts, resizes, selects, copies and filters, with every digit", async ({ page, workbench }) => {
  await workbench.execute(`${createClicks}
    INSERT INTO clicks VALUES ('odd', 9007199254740993, '=1+1');
    INSERT INTO clicks VALUES ('even', 9007199254740992, '');
    INSERT INTO clicks VALUES ('low', -5, NULL);
    INSERT INTO clicks VALUES ('word', NULL, 'null');`);
  await open(page, workbench, fence("SELECT * FROM clicks;"));
  const result = cell(page, 0);
  await press(result, "Run");
  await expect(result).toContainText("4 rows");
  const grid = result.getByRole("grid");
  const keys = async () => (await rows(result)).map(([key]) => key);

  await result.getByRole("button", { name: "Filter" }).focus();
  await type(page, "Tab", "ArrowRight", "Enter");
  const heading = await cursor(grid);
  await expect(heading).toHaveAttribute("aria-sort", "ascending");
  expect(await keys()).toEqual(["low", "even", "odd", "word"]);

  const width = async () => (await heading.boundingBox())?.width ?? 0;
  const before = await width();
  await type(page, "Shift+ArrowRight");
  expect(await width()).toBe(before + 24);
  await heading.locator(".grip").hover();
  await page.mouse.down();
  await page.mouse.move(((await heading.boundingBox())?.x ?? 0) + 400, 0);
  await page.mouse.up();
  expect(Math.abs((await width()) - 400)).toBeLessThan(8);

  await type(page, "ArrowDown", "Shift+ArrowRight", "Shift+ControlOrMeta+ArrowDown", "ControlOrMeta+c");
  await expect(grid.getByRole("gridcell", { selected: true })).toHaveCount(8);
  await expectCopied(page, `-5\t\n9007199254740992\t""\n9007199254740993\t'=1+1\n\tnull`);
  await auditBothThemes(page);
  await type(page, "Tab", "Tab", "Enter", "ArrowDown", "Enter");
  await expectCopied(
    page,
    "| N | T |\n| ---: | --- |\n| -5 | NULL |\n| 9007199254740992 | '' |\n| 9007199254740993 | =1+1 |\n| NULL | 'null' |\n",
  );

  await grid.press("/");
  await page.keyboard.type("n > x");
  await expect(result.getByRole("status")).toContainText("N needs a number");
  await result.getByRole("searchbox").fill("n > 9007199254740992");
  await expect(result).toContainText("1 of 4 rows");
  await grid.press("ControlOrMeta+a");
  await type(page, "ControlOrMeta+c");
  await expectCopied(page, "K\tN\tT\nodd\t9007199254740993\t'=1+1");
  await auditBothThemes(page);
  await result.getByRole("searchbox").press("Escape");
  await expect(grid).toBeFocused();
  expect(await keys()).toHaveLength(4);
});

test("a selection stays on its rows while more arrive, and the cursor scrolls", async ({ page, workbench }) => {
  await workbench.execute(createClicks + Array.from({ length: 60 }, (_, n) => click("k", n)).join(""));
  await open(page, workbench, fence(watchClicks, "from=earliest"));
  const feed = cell(page, 0);
  await press(feed, "Run");
  const grid = feed.getByRole("grid");
  await grid.getByRole("gridcell", { name: "58", exact: true }).click();
  await workbench.execute(click("k", 60));
  await expect(feed.getByRole("button", { name: "1 new row" })).toBeVisible();
  await expect(await cursor(grid)).toHaveText("58");

  await type(page, "ControlOrMeta+End", "PageUp");
  await expect(await cursor(grid)).toHaveText("10");
  await expect(await cursor(grid)).toBeInViewport({ ratio: 0.9 });
  await type(page, "ControlOrMeta+Home", "Escape");
  await expect.poll(async () => (await rows(feed))[0]).toEqual(["k", "60"]);
  await expect(grid).toBeFocused();
});

test.describe("in a browser that is not on UTC", () => {
  test.use({ timezoneId: "America/New_York" });

  test("times are in one labelled zone, and one that is copied finds its row", async ({ page, workbench }) => {
    await workbench.execute(`${createClicks}
      INSERT INTO clicks (ROWTIME, k) VALUES (1700000000123, 'a');
      INSERT INTO clicks (ROWTIME, k) VALUES (1700000060000, 'b');`);
    await open(
      page,
      workbench,
      fence("SELECT ROWTIME, FROM_UNIXTIME(ROWTIME) AS t FROM clicks EMIT CHANGES;", "from=earliest"),
    );
    const result = cell(page, 0);
    await press(result, "Run");
    await expect.poll(async () => (await rows(result))[1]).toEqual(Array(2).fill("2023-11-14 22:13:20.123"));

    await page.getByRole("button", { name: /Times in/ }).click();
    await page.keyboard.type("Kathmandu");
    await type(page, "Enter");
    await expect(result.getByRole("columnheader")).toHaveText([/BIGINT · Asia\/Kat/, /TIMESTAMP · Asia\/Kat/]);
    await expectRows(result, [Array(2).fill("2023-11-15 03:59:20"), Array(2).fill("2023-11-15 03:58:20.123")]);

    await result.getByRole("gridcell", { name: "03:58:20.123" }).first().dblclick();
    await expect(page.getByRole("dialog")).toContainText("1700000000123");
    await type(page, "Escape", "ControlOrMeta+c");
    await expectCopied(page, "2023-11-15 03:58:20.123");
    await type(page, "/");
    await page.keyboard.type("t = 2023-11-15 03:58:20.123");
    await expectRows(result, [Array(2).fill("2023-11-15 03:58:20.123")]);
  });
});

test("a nested value opens as a tree, with every digit", async ({ page, workbench }) => {
  await workbench.execute(`
    CREATE STREAM nested (a STRUCT<id BIGINT, ids ARRAY<BIGINT>, none STRING>, d DECIMAL(10,4), \`p,q\` STRING)
      WITH (KAFKA_TOPIC='nested', VALUE_FORMAT='JSON', PARTITIONS=1);
    INSERT INTO nested VALUES (STRUCT(id := 9007199254740993, ids := ARRAY[9223372036854775807]), 14.76, 'x');`);
  await open(page, workbench, fence("SELECT * FROM nested;"));
  const result = cell(page, 0);
  await press(result, "Run");
  await expectRows(result, [['{"ID":9007199254740993,"IDS":[9223372036854775807],"NONE":null}', "14.7600", "x"]]);
  await expect(result.getByRole("columnheader").locator(".name")).toHaveText(["A", "D", "p,q"]);

  await result.getByRole("grid").press("ArrowDown");
  await type(page, "Enter", "ArrowDown", "ArrowRight", "ArrowRight", "ControlOrMeta+c");
  const items = page.getByRole("dialog").getByRole("treeitem");
  await expect(items).toHaveText(["ID: 9007199254740993", /^IDS/, "0: 9223372036854775807", "NONE: NULL"]);
  await expectCopied(page, "9223372036854775807");
  await auditBothThemes(page);
  await type(page, "ArrowLeft", "ArrowLeft");
  await expect(items).toHaveCount(3);
  await type(page, "Escape");
  await expect(result.getByRole("grid")).toBeFocused();
});

test("a value of 5 MB is previewed, shown bit by bit and downloaded whole", async ({ page, workbench }) => {
  const item = '{"id":9007199254740993},';
  const repeats = 220_000;
  await workbench.execute(`${createClicks} INSERT INTO clicks VALUES ('a', 1, '${item}');`);
  const padded = `RPAD('', ${item.length * repeats}, t)`;
  await open(page, workbench, fence(`SELECT '[' + ${padded} + '0]' AS huge FROM clicks;`));
  const result = cell(page, 0);
  await press(result, "Run");
  const whole = `[${item.repeat(repeats)}0]`;
  await expectRows(result, [[`${whole.slice(0, 300)}…`]]);

  await result.locator(".opener").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("treeitem")).toHaveCount(101);
  await type(page, "End", "Enter");
  await expect(dialog.getByRole("treeitem")).toHaveCount(201);
  await expect(dialog.locator(":focus")).toHaveText('100: {"id":9007199254740993}');

  await dialog.getByRole("tab", { name: "Text" }).click();
  await press(dialog, "Show more");
  expect(await dialog.locator("pre").textContent()).toBe(whole.slice(0, 40_000));
  const [saved] = await Promise.all([page.waitForEvent("download"), press(dialog, "Download")]);
  expect(readFileSync(await saved.path(), "utf8") === whole).toBe(true);
});

test("rows that were skipped or merged on their way are counted", async ({ page, workbench }) => {
  await page.routeWebSocket("**/live", (socket) => {
    socket.connectToServer().onMessage((text) => {
      const message = JSON.parse(String(text));
      if (message.batch) Object.assign(message.batch, message.statement === 0 ? { skipped: 1200 } : { merged: 7 });
      socket.send(JSON.stringify(message));
    });
  });
  await workbench.execute(createClicks + click("a", 1));
  await open(
    page,
    workbench,
    fence(`${watchClicks} SELECT k, COUNT(*) FROM clicks GROUP BY k EMIT CHANGES;`, "from=earliest"),
  );
  await press(cell(page, 0), "Run");
  const [feed, table] = [page.locator(".statement").first(), page.locator(".statement").last()];
  await expect(feed).toContainText(/1,201 total.*1,200 rows skipped to keep up/);
  await expect(table).toContainText(/8 total.*1 key · updated in place/);
  await expect(table).not.toContainText("merged");
  await table.getByRole("tab", { name: "Changes" }).click();
  await expect(table).toContainText("7 updates merged");
});

test("a value may hold the characters that its row is packed with", async ({ page, workbench }) => {
  const texts = ["a\x7fb", "\x1b", "\x1bs\x1be\x7f"];
  await workbench.execute(createClicks + texts.map(click).join(""));
  await open(page, workbench, fence("SELECT k, t, n FROM clicks;"));
  await press(cell(page, 0), "Run");
  await expectRows(
    cell(page, 0),
    texts.map((text, n) => [text, "NULL", `${n}`]),
  );
});

test("Stop does not wait for the server, and shows no row that was on its way", async ({ page, workbench }) => {
  let [holding, release] = [false, () => {}];
  const held: string[] = [];
  await page.routeWebSocket("**/live", (socket) => {
    socket.connectToServer().onMessage((text) => (holding ? held.push(String(text)) : socket.send(text)));
    release = () => {
      for (const text of held) socket.send(text);
    };
  });
  await workbench.execute(createClicks + click("a", 1));
  await open(page, workbench, fence(watchClicks, "from=earliest"));
  const result = cell(page, 0);
  await press(result, "Run");
  await expectRows(result, [["a", "1"]]);

  holding = true;
  await workbench.execute(click("b", 2));
  await expect.poll(() => held.join()).toContain('"type":"rows"');
  await press(result, "Stop");
  await expect(result.locator(".state")).toHaveText("STOPPED");
  await expect.poll(() => held.join()).toContain('"type":"done"');
  release();
  await expect(result).toHaveAttribute("data-state", "stopped");
  await expect(result.locator(".flow")).toHaveText("1 total");
  await expectRows(result, [["a", "1"]]);
});
