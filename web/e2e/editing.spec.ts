import { append, cell, choose, createClicks, expect, fence, open, press, test } from "./fixtures";

test("a new notebook gets cells by mouse", async ({ page, workbench }) => {
  await page.goto(workbench.printed.href);
  await press(page, "New notebook");
  await page.getByRole("textbox", { name: "Title" }).fill("My plan");
  await press(page, "Create");
  await expect(cell(page, 0).getByRole("textbox")).toBeFocused();
  await page.keyboard.type("SHOW STREAMS;");

  await press(page, "Add Markdown cell");
  await page.keyboard.type("Some **bold** <b>words</b>");
  await press(page, "Done");
  await expect(page.locator(".prose strong")).toHaveText("bold");
  await expect(page.locator(".prose").last()).toHaveText("Some bold <b>words</b>");

  await press(page, "Add KSQL cell");
  await page.keyboard.type("SHOW TABLES;");
  await choose(cell(page, "TABLES"), "Move up");
  await choose(cell(page, "STREAMS"), "Delete");
  const file = () => workbench.read("my-plan.md");
  await expect.poll(file).toBe(["# My plan\n", fence("SHOW TABLES;"), "Some **bold** <b>words</b>\n"].join("\n"));
  await press(page, "Undo");
  await expect.poll(file).toContain([fence("SHOW STREAMS;"), fence("SHOW TABLES;")].join("\n"));
});

test("the keyboard runs, adds, converts, moves and deletes cells", async ({ page, workbench }) => {
  await open(page, workbench, fence("SHOW STREAMS;"), fence("SHOW TABLES;"));
  const keys = async (...chords: string[]) => {
    for (const chord of chords) await page.keyboard.press(chord);
  };
  await cell(page, 0).getByRole("textbox").press("Shift+Enter");
  await expect(cell(page, 0).locator(".count")).toHaveText("[1]");
  await expect(cell(page, 1)).toBeFocused();
  await keys("Enter", "ControlOrMeta+Enter");
  await expect(cell(page, 1).locator(".count")).toHaveText("[2]");
  await expect(cell(page, 1).getByRole("textbox")).toBeFocused();

  await keys("Alt+Enter");
  await page.keyboard.type("# Heading");
  await keys("Escape", "m", "Alt+ArrowUp", "Alt+ArrowUp");
  await expect(page.getByRole("heading", { name: "Heading" })).toBeVisible();
  await keys("j", "x", "v", "k", "d", "d", "z", "ControlOrMeta+s");
  await expect
    .poll(() => workbench.read("test.md"))
    .toBe(["# Heading\n", fence("SHOW TABLES;"), fence("SHOW STREAMS;")].join("\n"));
});

test("a cell says what it is, and where it starts, before it runs", async ({ page, workbench }) => {
  await open(
    page,
    workbench,
    fence("CREATE TABLE totals AS SELECT k, COUNT(*) FROM clicks GROUP BY k;"),
    fence("SELECT * FROM totals"),
  );
  await expect(cell(page, 0).locator("header")).toContainText(/Persistent\s+Keeps running/);
  const query = cell(page, 1);
  const start = query.getByRole("combobox", { name: "Start from" });
  await expect(query.locator(".kind")).toHaveText("Pull");
  await expect(start).toBeHidden();

  await append(query, " EMIT CHANGES;");
  await expect(query.locator(".kind")).toHaveText("Push");
  await expect(start.locator(":checked")).toHaveText("Beginning (default)");
  await start.selectOption("Now");
  await expect
    .poll(() => workbench.read("test.md"))
    .toContain(fence("SELECT * FROM totals EMIT CHANGES;", "from=latest"));
  await start.selectOption("Beginning (default)");
  await expect.poll(() => workbench.read("test.md")).toContain(fence("SELECT * FROM totals EMIT CHANGES;"));
});

test("opening a notebook runs nothing and writes nothing", async ({ page, workbench }) => {
  const sent: string[] = [];
  page.on("request", (request) => request.method() === "PUT" && sent.push(request.url()));
  page.on("websocket", (socket) => socket.on("framesent", ({ payload }) => sent.push(String(payload))));
  await page.clock.install();
  await open(page, workbench, "Prose\n", fence(createClicks));
  await expect(page.locator("ksql-health")).toContainText("healthy");
  await page.clock.runFor(10_000);
  await expect(page.locator("ksql-catalog")).toContainText("No streams or tables of your own");
  expect(sent).toEqual([]);
});

test("the catalog follows DDL and can be filtered", async ({ page, workbench }) => {
  await open(
    page,
    workbench,
    fence(createClicks + createClicks.replaceAll("clicks", "taps").replace("t STRING", "finger INT")),
  );
  await press(page, "Run all");
  const sources = page.locator("ksql-catalog summary").filter({ visible: true });
  await expect(sources).toContainText(["CLICKS", "TAPS"]);
  await page.getByRole("searchbox").fill("fing");
  await expect(sources).toHaveText([/TAPS/]);
  await expect(page.locator("ksql-catalog").getByText("FINGER")).toBeVisible();
});
