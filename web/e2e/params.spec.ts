import { audit } from "./audit";
import {
  append,
  cell,
  click,
  createClicks,
  expect,
  expectLive,
  expectRows,
  failingRequests,
  fence,
  open,
  press,
  test,
} from "./fixtures";

const frontMatter = `---
params:
  key: {default: a, options: [a, b]}
  least: 1
  token: plain
---
`;
const byKey = `SELECT n FROM clicks WHERE k = '\${key}'`;
const fromLeast = `SELECT n FROM clicks WHERE n >= \${least}`;

test("changing a parameter restarts the SELECTs that use it, and nothing else", async ({ page, workbench }) => {
  await workbench.execute(createClicks + click("a", 1) + click("b", 2));
  await open(
    page,
    workbench,
    frontMatter,
    fence(`INSERT INTO clicks (k, n) VALUES ('\${key}', 3);\n${byKey};`),
    fence(`${byKey} EMIT CHANGES;`, "from=earliest"),
    fence(`${fromLeast} EMIT CHANGES;`, "from=earliest"),
    fence(`${byKey};`, "run=manual"),
  );
  await press(page, "Run all");
  await expectRows(cell(page, 1), [["3"], ["1"]]);
  await expectLive(cell(page, 2));
  const before = await workbench.pushQueries();

  await page.getByRole("combobox", { name: "key" }).selectOption("b");
  await expectRows(cell(page, 0), [["2"]]);
  await expectRows(cell(page, 1), [["2"]]);
  await expectRows(cell(page, 2), [["3"], ["2"], ["1"]]);
  await expect(cell(page, 3)).toHaveAttribute("data-state", "new");
  await expect
    .poll(async () => (await workbench.pushQueries()).map((id) => before.includes(id)).sort())
    .toEqual([false, true]);
  await expect(page).toHaveURL(/test\.md\?key=b$/);

  await press(page, "Use defaults");
  await expectRows(cell(page, 1), [["3"], ["1"]]);
  await expect(page).toHaveURL(/test\.md$/);
  expect(workbench.read("test.md")).toContain(frontMatter);
});

test("a link's values are used as text, and a wrong one is named", async ({ page, workbench }) => {
  const text = "x' OR '1' = '1 & more";
  await workbench.execute(
    `${createClicks} INSERT INTO clicks (n, t) VALUES (9007199254740993, '${text.replaceAll("'", "''")}'); ${click("a", 1)}`,
  );
  await open(
    page,
    workbench,
    frontMatter,
    fence(`SELECT n FROM clicks WHERE t = '\${token}';`),
    fence(`${fromLeast};`),
  );
  const query = new URLSearchParams({ LEAST: "1,5", "param-token": text, colour: "red", token: workbench.token });
  await page.goto(workbench.url(`/notebooks/test.md?${query}`));
  await expect(page.getByRole("textbox", { name: "token" })).toHaveValue(text);
  await expect(page.locator(".banners")).toContainText("The link sets colour");
  await expect(page.locator(".params")).toContainText("Write a number");
  await audit(page);

  await press(page, "Run all");
  await expectRows(cell(page, 0), [["9007199254740993"]]);
  await expect(cell(page, 1).getByRole("alert")).toContainText('"1,5" is not a number');

  const least = page.getByRole("textbox", { name: "least" });
  await least.fill("9007199254740993");
  await least.press("Enter");
  await expect(page.locator(".params")).not.toContainText("Write a number");
  await page.reload();
  await press(page, "Run all");
  await expectRows(cell(page, 1), [["9007199254740993"]]);
});

test(
  "the title and parameters are edited in the page, and its cells go on saving",
  failingRequests,
  async ({ page, workbench }) => {
    await open(page, workbench, fence("SHOW"));
    await append(cell(page, 0), " ALL");
    await press(page, "Title and parameters");
    const dialog = page.getByRole("dialog");
    await dialog.getByRole("textbox").fill("params:\n  least: {typo: 1}");
    await press(dialog, "Save");
    await expect(dialog.getByRole("alert")).toContainText("parameter least: it needs a default or options");
    await audit(page);
    await dialog.getByRole("textbox").fill("title: Clicks\nparams:\n  least: 7");
    await press(dialog, "Save");
    await expect(page.getByRole("heading", { name: "Clicks" })).toBeVisible();
    await expect(page.getByRole("textbox", { name: "least" })).toHaveValue("7");
    await append(cell(page, 0), " TOPICS;");
    await expect
      .poll(() => workbench.read("test.md"))
      .toBe(`---\ntitle: Clicks\nparams:\n  least: 7\n---\n${fence("SHOW ALL TOPICS;")}`);
  },
);
