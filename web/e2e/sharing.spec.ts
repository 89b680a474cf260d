import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { audit } from "./audit";
import { cell, choose, click, createClicks, expect, expectRows, fence, keys, open, press, test } from "./fixtures";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

const frontMatter = "---\ntitle: Report\nparams:\n  least: 1\n---\n";
const totals = `SELECT k, SUM(n) AS total FROM clicks WHERE n >= \${least} GROUP BY k EMIT CHANGES;`;
const odd = "INSERT INTO clicks VALUES ('<b>|', 9223372036854775807, '');";

async function share(page: Page, item: string): Promise<void> {
  await press(page, "Share");
  await page.getByRole("menuitem", { name: item }).click();
}

async function downloaded(page: Page, item: string): Promise<{ name: string; text: string }> {
  const [file] = await Promise.all([page.waitForEvent("download"), share(page, item)]);
  return { name: file.suggestedFilename(), text: readFileSync(await file.path(), "utf8") };
}

const clipboard = (page: Page) => page.evaluate(() => navigator.clipboard.readText());

test("a link to a cell has the parameters, and follows the cell when it moves", async ({
  page,
  context,
  workbench,
}) => {
  await open(page, workbench, frontMatter, "Words.\n\n".repeat(60), fence("SHOW STREAMS;"), fence(totals));
  await share(page, "link to the notebook");
  await expect.poll(() => clipboard(page)).toBe(workbench.url("/notebooks/test.md?least=1"));
  await page.getByRole("textbox", { name: "least" }).fill("7");
  await choose(cell(page, 1), "link to the cell");
  await expect.poll(() => clipboard(page)).toBe(workbench.url("/notebooks/test.md?least=7#clicks"));
  const link = await clipboard(page);
  await keys(page, "Alt+ArrowUp");
  await expect
    .poll(() => workbench.read("test.md"))
    .toContain(`${fence(totals, "id=clicks")}\n${fence("SHOW STREAMS;")}`);

  const other = await context.newPage();
  await other.goto(link);
  await expect(cell(other, "GROUP BY")).toBeFocused();
  await expect(cell(other, "GROUP BY")).toBeInViewport();
  await expect(other.getByRole("textbox", { name: "least" })).toHaveValue("7");
});

test("the Markdown download is the file, with each result as a table", async ({ page, workbench }) => {
  const pull = fence("SELECT k, n, t FROM clicks;");
  const expected = "<!-- expect -->\n| K |\n|---|\n| a |\n";
  await open(
    page,
    workbench,
    frontMatter,
    fence(createClicks + click("a", 1) + odd),
    pull,
    `${expected}\nAfter.\n`,
    fence("DROP STREAM clicks;", "run=manual"),
  );
  const before = workbench.read("test.md");
  await press(page, "Run all");
  await expect(cell(page, 1)).toHaveAttribute("data-state", "ok");

  const { name, text } = await downloaded(page, "Markdown");
  expect(name).toBe("test-results.md");
  const table = "| K | N | T |\n| --- | ---: | --- |\n| a | 1 | NULL |\n| \\<b\\>\\| | 9223372036854775807 | '' |\n";
  expect(text).toContain([pull, expected, table, "After.\n", fence("DROP STREAM clicks;", "run=manual")].join("\n"));
  expect(text).toMatch(/^---\ntitle: Report\n.*> Stream CLICKS created\n.*\(2 times\).*with least = 1\.\*\n$/s);
  expect(workbench.read("test.md")).toBe(before);
});

test("the HTML download needs nothing else, and has the results and charts", async ({ page, context, workbench }) => {
  workbench.write("square.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"/>');
  await workbench.execute(createClicks + click("a", 1) + odd);
  await open(
    page,
    workbench,
    frontMatter,
    "# Report\n\n![A square](square.svg) <script>alert(1)</script>\n",
    fence("SELECT k, n, t FROM clicks; -- </pre><script>alert(2)</script>"),
    fence(totals, "from=earliest view=bar x=K y=TOTAL"),
    fence("SELECT oops FROM clicks;"),
  );
  await press(page, "Run all");
  await expect(cell(page, 2)).toHaveAttribute("data-state", "failed");
  await expect(cell(page, 1)).toContainText("2 total");
  await page.getByRole("heading", { name: "Report" }).last().getByRole("button").press("Enter");
  const { name, text } = await downloaded(page, "HTML");
  expect(name).toBe("test-results.html");
  expect(text).not.toMatch(/<script|url\(|127\.0\.0\.1/);

  const report = await context.newPage();
  await report.setContent(text);
  await expect(report).toHaveTitle("Report");
  await expect(report.getByRole("img", { name: "A square" })).toHaveJSProperty("naturalWidth", 8);
  await expect(report.locator("table").first().locator("td")).toHaveText([
    "a",
    "1",
    "NULL",
    "<b>|",
    "9223372036854775807",
    '""',
  ]);
  await expect(report.locator("figure img")).toBeVisible();
  expect(await report.locator("figure img").evaluate((image: HTMLImageElement) => image.naturalWidth)).toBeGreaterThan(
    300,
  );
  await expect(report.locator(".code .syn-keyword").first()).toHaveText("SELECT");
  await expect(report.locator("main")).toContainText(/Failed: .*OOPS.*with least = 1/s);
  await audit(report);
});

test("a pinned result is what workbench test checks", async ({ page, workbench }) => {
  await open(
    page,
    workbench,
    frontMatter,
    fence(createClicks + click("a", 1) + click("a", 2) + odd),
    fence(totals, "from=earliest"),
    "Kept.\n",
  );
  await press(page, "Run all");
  await expectRows(cell(page, 1), [
    ["a", "3"],
    ["<b>|", "9223372036854775807"],
  ]);
  await choose(cell(page, 1), "Pin as expected");
  await expect(page.locator(".prose")).toContainText(/Expected result.*9223372036854775807\s+Kept\./s);
  await expect.poll(() => workbench.read("test.md")).toContain("<!-- expect -->");
  expect(workbench.test("test.md")).toMatchObject({ status: 0, stdout: expect.stringContaining("1 passed, 0 failed") });

  workbench.write("test.md", workbench.read("test.md").replace("'a', 2", "'a', 5"));
  expect(workbench.test("test.md")).toMatchObject({ status: 1, stdout: expect.stringContaining("0 passed, 1 failed") });
});
