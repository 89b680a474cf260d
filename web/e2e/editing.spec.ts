import {
  append,
  cell,
  choose,
  click,
  command,
  createClicks,
  expect,
  expectRows,
  fence,
  keys,
  open,
  pickFirst,
  press,
  test,
} from "./fixtures";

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
  await cell(page, 0).getByRole("textbox").press("Shift+Enter");
  await expect(cell(page, 0).locator(".count")).toHaveText("[1]");
  await expect(cell(page, 1)).toBeFocused();
  await keys(page, "Enter", "ControlOrMeta+Enter");
  await expect(cell(page, 1).locator(".count")).toHaveText("[2]");
  await expect(cell(page, 1).getByRole("textbox")).toBeFocused();

  await keys(page, "Alt+Enter");
  await page.keyboard.type("# Heading");
  await keys(page, "Escape", "m", "Alt+ArrowUp", "Alt+ArrowUp");
  await expect(page.getByRole("heading", { name: "Heading" })).toBeVisible();
  await keys(page, "j", "x", "v", "k", "d", "d", "z", "ControlOrMeta+s");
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
  await expect(start.locator(":checked")).toHaveText("Current state (default)");
  await start.selectOption("Now");
  await expect
    .poll(() => workbench.read("test.md"))
    .toContain(fence("SELECT * FROM totals EMIT CHANGES;", "from=latest"));
  await start.selectOption("Current state (default)");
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
  await page.locator("ksql-catalog").getByRole("searchbox").fill("fing");
  await expect(sources).toHaveText([/TAPS/]);
  await expect(page.locator("ksql-catalog").getByText("FINGER")).toBeVisible();
});

test("cells are split, merged, named and left out of Run all by keyboard", async ({ page, workbench }) => {
  await open(page, workbench, fence("SHOW STREAMS;\nSHOW TABLES;", "id=both"));
  const file = () => workbench.read("test.md");
  await cell(page, 0).getByRole("textbox").press("ControlOrMeta+End");
  await keys(page, "Home", "ControlOrMeta+Shift+Minus");
  await expect(cell(page, 1).getByRole("textbox")).toBeFocused();
  await command(page, "name the");
  await pickFirst(page, "My tables");
  await command(page, "leave out");
  const second = fence("SHOW TABLES;", 'run=manual title="My tables"');
  await expect.poll(file).toBe(`${fence("SHOW STREAMS;", "id=both")}\n${second}`);
  await expect(cell(page, 1).locator("header")).toContainText(/My tables.*Manual/s);

  await keys(page, "Escape", "k", "Shift+M");
  await expect.poll(file).toBe(fence("SHOW STREAMS;\n\nSHOW TABLES;", "id=both"));
  await keys(page, "c", "v");
  await expect.poll(() => file().match(/SHOW TABLES|id=both/g)).toEqual(["id=both", "SHOW TABLES", "SHOW TABLES"]);
  await keys(page, "z");
  await expect.poll(file).toContain(second);
});

test("a selection runs alone, under the settings before it, and its errors are placed", async ({ page, workbench }) => {
  await workbench.execute(createClicks + click("a", 1) + click("b", 2));
  const lines = ["DEFINE wanted = 'b';", "DROP STREAM clicks;", `SELECT n FROM clicks WHERE k = '\${wanted}';`];
  await open(page, workbench, fence([...lines, "SELECT oops FROM clicks;"].join("\n")));
  await cell(page, 0).getByRole("textbox").press("ControlOrMeta+End");
  await keys(page, "ControlOrMeta+Shift+Enter");
  await expect(page.getByText("Select some KSQL first.")).toBeVisible();
  await keys(page, "Shift+Home", "ControlOrMeta+Shift+Enter");
  await expect(cell(page, 0).getByRole("alert")).toContainText("Line 4, column 8");
  await keys(page, "ArrowLeft", "ArrowLeft", "Shift+Home", "ControlOrMeta+Shift+Enter");
  await expectRows(cell(page, 0), [["2"]]);
  await expect(cell(page, 0).locator("header")).toContainText("Ran the selection");

  await keys(page, "Escape", "o");
  await expect(cell(page, 0).locator("tbody")).toBeHidden();
  await press(cell(page, 0), "Show the output");
  await expect(cell(page, 0).locator("tbody")).toBeVisible();
});

test("Run all can begin or end at a cell", async ({ page, workbench }) => {
  await open(page, workbench, fence("SHOW STREAMS;"), fence("SHOW TABLES;"), fence("SHOW TOPICS;"));
  await keys(page, "j", "j");
  await command(page, "run those below");
  await expect(page.locator(".count")).toHaveText(["[ ]", "[1]", "[2]"]);
  await command(page, "run above");
  await expect(page.locator(".count")).toHaveText(["[3]", "[1]", "[2]"]);
});
