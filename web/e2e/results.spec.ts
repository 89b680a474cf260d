import {
  append,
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

test("a table shows one row a key, and a delete removes it", async ({ page, workbench }) => {
  await workbench.execute(createClicks);
  await open(page, workbench, fence("SELECT SUM(n) AS total FROM clicks GROUP BY k HAVING SUM(n) > 0 EMIT CHANGES;"));
  const table = cell(page, 0);
  await press(table, "Run");
  await expectLive(table);
  await expect(table).toContainText("Counting since");
  await workbench.execute(click("a", 5) + click("b", 1));
  await expectRows(table, [["5"], ["1"]]);
  await workbench.execute(click("a", 2));
  await expectRows(table, [["7"], ["1"]]);
  await workbench.execute(click("a", -9));
  await expectRows(table, [["1"]]);
});

test("the newest window comes first, and one that began before the query is marked", async ({ page, workbench }) => {
  await workbench.execute(createClicks);
  await open(
    page,
    workbench,
    fence("SELECT k, COUNT(*) AS n FROM clicks WINDOW TUMBLING (SIZE 1 HOUR) GROUP BY k EMIT CHANGES;"),
  );
  const table = cell(page, 0);
  await press(table, "Run");
  await expectLive(table);
  const at = (k: string, hours: number) =>
    `INSERT INTO clicks (ROWTIME, k, n) VALUES (${Date.now() + hours * 3_600_000}, '${k}', 1);`;
  await workbench.execute(at("earlier", -1) + at("later", 2));
  await expectRows(table, [
    ["later", "1"],
    ["earlier", "1"],
  ]);
  await expect(table.locator("tr.partial")).toHaveText([/Partial.*earlier/]);
});

test("every digit survives, and text stays text", async ({ page, workbench }) => {
  const markup = "<img src=x onerror=alert(1)>";
  await workbench.execute(`
    CREATE STREAM exact (n BIGINT, d DECIMAL(38,4), a ARRAY<BIGINT>, \`<b>,t\` STRING) WITH (KAFKA_TOPIC='exact', VALUE_FORMAT='JSON', PARTITIONS=1);
    INSERT INTO exact VALUES (-9223372036854775807, 14.7600, ARRAY[9007199254740993], '${markup}');
    INSERT INTO exact VALUES (9007199254740993, -1234567890123456789012345678901234.5670, NULL, '');
    INSERT INTO exact VALUES (0, NULL, NULL, 'NULL');
    INSERT INTO exact VALUES (1, NULL, NULL, '${"x".repeat(100_000)}');`);
  await open(page, workbench, fence("SELECT * FROM exact;"));
  const result = cell(page, 0);
  await press(result, "Run");
  await expectRows(result, [
    ["-9223372036854775807", "14.7600", "[9007199254740993]", markup],
    ["9007199254740993", "-1234567890123456789012345678901234.5670", "NULL", '""'],
    ["0", "NULL", "NULL", "NULL"],
    ["1", "NULL", "NULL", `${"x".repeat(300)}…`],
  ]);
  await expect(result.getByRole("columnheader")).toHaveText([
    "NBIGINT",
    "DDECIMAL(38, 4)",
    "AARRAY<BIGINT>",
    "<b>,tSTRING",
  ]);
  await expect(result.locator(".null")).toHaveCount(5);
  const clipped = await result
    .locator("td.r")
    .evaluateAll((all) => all.filter((td) => td.scrollWidth > td.clientWidth).length);
  expect(clipped).toBe(0);
});

test("an error is underlined at its place, and stops the cell and Run all", async ({ page, workbench }) => {
  await open(
    page,
    workbench,
    fence(`${createClicks}\n/* é😀 */ SELECT k FROM clikcs;\nSHOW TOPICS;`),
    fence("SHOW STREAMS;"),
  );
  await press(page, "Run all");
  const failed = cell(page, 0);
  await expect(failed.locator(".statement")).toContainText(["created", "Line 2, column 24", "Skipped"]);
  await expect(failed.getByRole("alert")).toContainText(/Hint:.*CLICKS/);
  await expect(failed.locator(".wrong")).toHaveText("clikcs");
  await expect(page.locator(".progress")).toBeEmpty();
  await expect(cell(page, 1)).toHaveAttribute("data-state", "new");

  await press(failed, "Line 2, column 24");
  await page.keyboard.press("Delete");
  await expect(failed.locator(".wrong")).toHaveCount(0);
});

test("a statement that ends too soon is underlined at its end", async ({ page, workbench }) => {
  await open(page, workbench, fence("SELECT k"));
  await append(cell(page, 0), " FROM ");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(cell(page, 0).getByRole("alert")).toContainText("Line 1");
  await expect(cell(page, 0).locator(".wrong")).toBeVisible();
});

test("a quiet query offers the beginning, which repeats no insert", async ({ page, workbench }) => {
  await open(page, workbench, fence(`${createClicks}\n${click("a", 1)}\n${watchClicks}`));
  const feed = cell(page, 0);
  await press(feed, "Run");
  await expect(feed).toContainText("the query started from now");
  await press(feed, "Start from the beginning");
  await expectRows(feed, [["a", "1"]]);
  await workbench.execute(click("b", 2));
  await expectRows(feed, [
    ["b", "2"],
    ["a", "1"],
  ]);
  await expect.poll(() => workbench.read("test.md")).toContain("{from=earliest}");
});

test("a record that cannot be read is reported", async ({ page, workbench }) => {
  await workbench.execute(`${createClicks}
    CREATE STREAM raw (line STRING) WITH (KAFKA_TOPIC='clicks', VALUE_FORMAT='KAFKA');
    INSERT INTO raw VALUES ('{n:1}'); ${click("a", 1)}`);
  await open(page, workbench, fence(watchClicks, "from=earliest"));
  await press(page, "Run all");
  await expectRows(cell(page, 0), [["a", "1"]]);
  await expect(cell(page, 0).locator(".warning")).toContainText(/1 record skipped.*offset 0/);
});

test("arriving rows move neither the focus, a scrolled view nor a column", async ({ page, workbench }) => {
  await workbench.execute(createClicks + Array.from({ length: 60 }, (_, n) => click("k", n)).join(""));
  await open(page, workbench, fence(watchClicks, "from=earliest"));
  const feed = cell(page, 0);
  await feed.getByRole("textbox").press("ControlOrMeta+Enter");
  const top = async () => (await rows(feed))[0]?.[1];
  await expect.poll(top).toBe("59");
  const scroller = feed.locator(".grid-scroller");
  await scroller.evaluate((element) => element.scrollTo(0, 700));
  await expect.poll(top).not.toBe("59");
  const view = async () => [
    await rows(feed),
    await scroller.evaluate((element) => [
      element.scrollTop,
      ...[...element.querySelectorAll("th")].map((th) => th.offsetWidth),
    ]),
  ];
  const before = await view();

  await workbench.execute(click("a much longer key than any that came before", 60) + click("k", 61));
  await expect(feed.getByRole("button", { name: "2 new rows" })).toBeVisible();
  expect(await view()).toEqual(before);
  await expect(feed.getByRole("textbox")).toBeFocused();
  await press(feed, "2 new rows");
  await expect.poll(top).toBe("61");
});

test("deleting data asks first", async ({ page, workbench }) => {
  await workbench.execute(createClicks);
  await open(page, workbench, fence("DROP STREAM clicks DELETE TOPIC;"));
  const dialog = page.getByRole("dialog");
  await press(cell(page, 0), "Run");
  await expect(dialog).toContainText("CLICKS");
  await press(dialog, "Cancel");
  await expect(cell(page, 0)).toContainText("Not run");
  await workbench.execute("DESCRIBE clicks;");

  await press(cell(page, 0), "Run");
  await press(dialog, "Run");
  await expect(page.locator("ksql-catalog")).toContainText("No streams or tables of your own");
});

test("a long series of like results is counted", async ({ page, workbench }) => {
  await open(
    page,
    workbench,
    fence(`${createClicks}\n${click("a", 1).repeat(30)}\nSELECT k FROM clicks;\n${click("b", 2)}`),
  );
  await press(page, "Run all");
  await expect(cell(page, 0)).toHaveAttribute("data-state", "ok");
  await expect(cell(page, 0).locator(".result")).toHaveCount(8);
  await expect(cell(page, 0)).toContainText("and 25 more with the same result");
});
