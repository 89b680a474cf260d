import { audit, auditBothThemes } from "./audit";
import { cell, choose, click, createClicks, expect, fence, keys, open, press, watchClicks } from "./fixtures";
import { clickAt, createSums, expectLines, expectState, openScreen, panel, test, watchSums } from "./screen-fixtures";

const hour = 3_600_000;
const hourly = "SELECT k, SUM(n) AS total FROM clicks WINDOW TUMBLING (SIZE 1 HOUR) GROUP BY k EMIT CHANGES;";

test("a notebook opens as a screen of every kind of panel, from a phone to 4K", async ({ page, workbench }) => {
  const now = Date.now();
  await workbench.execute(
    createClicks + createSums + [3, 2, 1].map((ago) => clickAt(now - ago * hour, "a", 1000 * ago)).join(""),
  );
  await open(
    page,
    workbench,
    "---\ntitle: Wall\nparams:\n  least: {default: 0, options: [0, 2500]}\n---\nNot for the wall.\n",
    fence("DROP TABLE sums;\nSET 'auto.offset.reset' = 'earliest';\nDEFINE source = 'clicks';"),
    "Call **the web team**.\n",
    fence(`SELECT n FROM \${source} WHERE n > \${least} EMIT CHANGES;`, "title=Feed"),
    fence(watchSums, "title=Table"),
    ...["line", "area", "bar"].map((view) => fence(hourly, `title=${view} view=${view}`)),
    fence("SELECT total FROM sums;", 'title=Pulled view=number refresh=1s unit="€" decimals=2'),
    fence(watchClicks, "title=Hidden"),
    fence(watchClicks, "title=Manual run=manual"),
  );
  await choose(page.getByRole("group", { name: "Markdown cell" }).nth(1), "Show on the screen");
  await choose(cell(page, 7), "Leave off the screen");
  await press(page, "Open as screen");

  await expect(page).toHaveTitle("Wall");
  await expect(page.locator(".panel")).toHaveCount(7);
  await expect(panel(page, "Note").locator("strong")).toHaveText("the web team");
  await expectLines(panel(page, "Feed"), "T 1,000", "T 2,000", "T 3,000");
  await expectLines(panel(page, "Table"), "a 6,000");
  for (const view of ["line", "area"])
    await expect(panel(page, view).getByRole("img")).toHaveAccessibleName(/a: 1,000/);
  await expect(panel(page, "bar").getByRole("listitem")).toContainText("1,000");
  await expect(panel(page, "Pulled").locator(".stat")).toHaveText("€6,000.00");
  await expectState(panel(page, "Table"), "Quiet · 1 h");
  await auditBothThemes(page);

  await workbench.execute(click("a", 5));
  await expect(panel(page, "Pulled").locator(".stat")).toHaveText("€6,005.00");
  await expectState(panel(page, "Table"), /Live · \d+ s/);

  await page.getByRole("combobox", { name: "least" }).selectOption("2500");
  await expectLines(panel(page, "Feed"), "T 3,000");
  await page.locator("h1").click();
  await keys(page, "d", "f");
  await expect(page).toHaveURL(/\/screens\/test\.md\?least=2500#theme=light$/);
  await expect.poll(() => page.evaluate(() => document.fullscreenElement !== null)).toBe(true);
  await expect(page.locator(".screen-tools")).toHaveCSS("opacity", "0");
  await page.reload();
  await expectLines(panel(page, "Feed"), "T 3,000");
  await expect(page.locator(".wall")).toHaveCSS("background-color", "rgb(247, 248, 249)");

  for (const [width, height, text] of [
    [390, 844, "14px"],
    [3840, 2160, "30px"],
  ] as const) {
    await page.setViewportSize({ width, height });
    await expect(panel(page, "Feed").locator("footer")).toHaveCSS("font-size", text);
    const stat = await panel(page, "Pulled").locator(".stat").boundingBox();
    const frame = await panel(page, "Pulled").boundingBox();
    expect((stat?.x ?? 0) + (stat?.width ?? 0)).toBeLessThan((frame?.x ?? 0) + (frame?.width ?? 0));
    expect(await page.locator(".wall").evaluate((wall) => wall.scrollWidth)).toBe(width);
  }
});

test("a big number is the last closed window, and its thresholds mark it in words", async ({ page, workbench }) => {
  const next = Math.ceil(Date.now() / hour + 1) * hour; // The clock closes none of these.
  await workbench.execute(createClicks + clickAt(next - 30 * hour, "a", 999) + clickAt(next, "a", 120));
  await openScreen(
    page,
    workbench,
    fence(hourly, 'title=Sum view=number from=earliest range=1d unit=ms warn=">100" alert="<10,>150"'),
    fence(watchClicks, "title=Silent nodata=2s"),
  );
  const sum = panel(page, "Sum");
  await expect(sum).toContainText("No whole window has closed yet");
  await expect(panel(page, "Silent")).toContainText(/No rows yet.*No data for \d+ s/);
  await expect(page).toHaveTitle("⚠ Alert: Silent · wall.md");

  await workbench.execute(clickAt(next + hour, "a", 1));
  await expect(sum.locator(".stat")).toHaveText("120 ms");
  await expect(sum).toContainText("Over the warning level of 100 ms");
  await expect(sum).toHaveAttribute("data-alarm", "warn");
  await expect(page).toHaveTitle(/⚠ Warning: Sum/);
  await auditBothThemes(page);

  await workbench.execute(clickAt(next + 2 * hour, "a", 50));
  await expect(sum).toContainText(/Under the limit of 10\sms since/);
  await expect(page).toHaveTitle(/⚠ Alert: Sum/);
  await expect(sum.locator(".sparkline .line")).toHaveAttribute("d", /^M[\d. ]+L[\d. ]+$/);
  await workbench.execute(clickAt(next + 3 * hour, "a", 0));
  await expect(sum.locator(".stat")).toHaveText("50 ms");
  await expect(sum).toHaveAttribute("data-alarm", "");
});

test("twelve panels with no layout fit on one display", async ({ page, workbench }) => {
  await workbench.execute(createClicks);
  await page.setViewportSize({ width: 1920, height: 1080 });
  await openScreen(page, workbench, ...Array.from({ length: 12 }, () => fence(watchClicks)));
  await expect(page.locator(".panel")).toHaveCount(12);
  await expect(page.locator(".panel").last()).toBeInViewport({ ratio: 1 });
});

test("one row of panels fills the display", async ({ page, workbench }) => {
  await workbench.execute(createClicks);
  await openScreen(page, workbench, fence(watchClicks, "title=Left"), fence(watchClicks, "title=Right"));
  const { y = 0, height = 0 } = (await panel(page, "Left").boundingBox()) ?? {};
  expect((y + height) / (await page.evaluate(() => innerHeight))).toBeGreaterThan(0.95);
});

test("a panel whose source is missing leads to the notebook, and recovers", async ({ page, workbench }) => {
  await openScreen(
    page,
    workbench,
    fence(createClicks),
    fence(watchClicks, "from=earliest"),
    fence("SELECT 1 FROM x;", "range=soon title=Odd refresh=1h"),
  );
  const clicks = panel(page, "CLICKS");
  await expect(clicks).toContainText("There is no stream or table named CLICKS.");
  await expect(clicks.getByRole("link")).toHaveAttribute("href", "/notebooks/wall.md#cell-2");
  await audit(page);
  await workbench.execute(`${createClicks}INSERT INTO clicks (k, n) VALUES ('<b>a', 9007199254740993);`);
  await expectLines(clicks, "T <b>a 9,007,199,254,740,993");

  workbench.write("wall.md", fence(watchClicks, "range=soon"));
  await expect(clicks).toContainText("range=soon is not known");
  workbench.write("wall.md", "Only prose.");
  await expect(page.getByText("This notebook has no SELECT to show")).toBeVisible();
});

test("moving, resizing and setting up a panel write its fence, and leave its query running", async ({
  page,
  workbench,
}) => {
  await workbench.execute(createClicks + createSums + click("a", 7));
  const file = (note: string, left: string, right: string) =>
    [
      `<!-- panel {${note}} -->\nHello.\n`,
      fence(watchSums, `title=Left${left}`),
      fence(watchClicks, `title=Right${right}`),
    ].join("\n");
  const expectFile = (...attrs: Parameters<typeof file>) =>
    expect.poll(() => workbench.read("wall.md")).toBe(file(...attrs));
  await openScreen(page, workbench, file("width=12", "", ""));
  await expectLines(panel(page, "Left"), "a 7");
  await expect.poll(() => workbench.pushQueries()).toHaveLength(2);
  const queries = await workbench.pushQueries();

  await keys(page, "a");
  await audit(page);
  await page.getByRole("button", { name: "Move Left" }).focus();
  await keys(page, "ArrowRight");
  const note = "width=12 col=1 height=2 row=1";
  await expectFile(note, " col=7 height=4 row=3 width=6", " col=1 height=4 row=3 width=6");
  await keys(page, "Shift+ArrowLeft", "Shift+ArrowLeft", "Shift+ArrowDown");
  await expectFile(note, " col=7 height=5 row=3 width=4", " col=1 height=4 row=3 width=6");
  await expect(page.getByRole("status").filter({ hasText: "Left" })).toHaveText(
    "Left: column 7, row 3, 4 wide, 5 high",
  );

  const drag = async (handle: ReturnType<typeof panel>, across: number, down: number) => {
    const { x = 0, y = 0, width = 0, height = 0 } = (await handle.boundingBox()) ?? {};
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 2 + across, y + height / 2 + down, { steps: 4 });
    await page.mouse.up();
  };
  await drag(panel(page, "Left").locator(".grip"), 235, -105);
  await expectFile(note, " col=7 height=4 row=3 width=6", " col=1 height=4 row=3 width=6");
  await drag(page.getByRole("button", { name: "Move Note" }), 0, 560);
  const [below, left, right] = [
    "width=12 col=1 height=2 row=5",
    " col=7 height=4 row=1 width=6",
    " col=1 height=4 row=1 width=6",
  ];
  await expectFile(below, left, right);

  await page.getByRole("button", { name: "Move Left" }).press("Enter");
  await page.getByLabel("Show as").selectOption("Big number");
  await page.getByLabel("Alert when").fill("high");
  await press(page, "Save");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("alert=high is not known");
  await audit(page);
  await page.getByLabel("Alert when").fill(">5");
  const added = `${fence(createSums)}\n`;
  workbench.write("wall.md", `# Changed meanwhile\n${added}${file(below, left, right)}`);
  await expect(page).toHaveTitle("Changed meanwhile");
  await press(page, "Save");
  await expect
    .poll(() => workbench.read("wall.md"))
    .toContain(added + file(below, `${left} alert=">5" view=number`, right));
  await expect(panel(page, "Left")).toContainText("Over the limit of 5");
  expect(await workbench.pushQueries()).toEqual(queries);
});
