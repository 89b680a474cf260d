import { audit } from "./audit";
import {
  cell,
  click,
  command,
  createClicks,
  expect,
  expectLive,
  fence,
  keys,
  open,
  pickFirst,
  press,
  test,
  watchClicks,
} from "./fixtures";

const filler = "Some words.\n\n".repeat(40);

test("the outline, folds and links lead around a long notebook", async ({ page, workbench }) => {
  await workbench.execute(createClicks);
  await open(
    page,
    workbench,
    `# Top\n\nSee [the end](#größe--more).\n\n## Watching\n\n${filler}`,
    fence(watchClicks, 'title="All clicks"'),
    `Still watching.\n\n## Größe & more\n\n${filler}`,
    fence("SHOW STREAMS;"),
  );
  const heading = (name: string) => page.getByRole("heading", { name, exact: true });
  await command(page, "outline");
  const entries = page.getByRole("navigation", { name: "Outline" }).getByRole("button");
  await expect(entries).toHaveText(["Top", "Watching", "All clicks", "Größe & more"]);
  await keys(page, "Tab", "Tab", "Enter", "ControlOrMeta+Enter");
  await expect(cell(page, 0)).toBeInViewport();
  await expectLive(cell(page, 0));

  await heading("Watching").getByRole("button").press("Enter");
  await expect(heading("Watching")).toHaveAttribute("data-folded", "1 cell folded · 1 live");
  await expect(page.getByText("Still watching.")).toBeHidden();
  await expect(heading("Größe & more")).toBeInViewport();
  await audit(page);
  await keys(page, "j", "j");
  await expect(cell(page, "SHOW STREAMS")).toBeFocused();

  await command(page, "all clicks");
  await expect(cell(page, "EMIT CHANGES")).toBeFocused();
  await expect(page.getByText("Still watching.")).toBeVisible();

  await page.getByRole("link", { name: "the end" }).click();
  await expect(heading("Größe & more")).toBeInViewport();
  const line = workbench.read("test.md").split("\n").indexOf("SHOW STREAMS;") + 1;
  await page.goto(workbench.url(`/notebooks/test.md#line-${line}`));
  await expect(cell(page, "SHOW STREAMS")).toBeFocused();
  await page.goto(workbench.url("/notebooks/test.md#gone"));
  await expect(page.getByText("no longer in the notebook")).toBeVisible();
});

test("the palette opens notebooks, and lists only what can be done", async ({ page, workbench }) => {
  workbench.write("team/runbook.md", "# Runbook\n");
  await open(page, workbench, fence("SHOW STREAMS;"));
  await press(page, "Commands");
  const options = page.locator("#picker").getByRole("option");
  await expect(options.first()).toHaveText("Run all");
  await page.keyboard.type("delete the cell");
  await expect(page.locator("#picker")).toContainText("Nothing matches.");
  await keys(page, "Escape", "j", "ControlOrMeta+k");
  await page.keyboard.type("cell delete");
  await expect(options).toHaveText([/^Delete the cell/]);
  await keys(page, "Escape");
  await expect(cell(page, 0)).toBeFocused();

  await command(page, "runbook");
  await expect(page).toHaveURL(/team\/runbook\.md$/);
  await expect(page.locator(".cells")).toContainText("Runbook");
  await command(page, "go to notebooks");
  await expect(page.getByRole("heading", { name: "Get started" })).toBeVisible();
  await command(page, "test.md");
  await expect(cell(page, 0)).toContainText("SHOW STREAMS;");
});

test("the history finds a statement after a restart, holds no secret, and can be cleared", async ({
  page,
  workbench,
}) => {
  const connector = "CREATE SINK CONNECTOR out WITH ('connection.password' = 'hunter2');";
  await open(page, workbench, fence(`${createClicks}\n${click("a", 1)}\n${connector}\nSHOW TOPICS;`));
  await press(page, "Run all");
  await expect(cell(page, 0)).toHaveAttribute("data-state", "failed");
  await page.goto("about:blank");
  await workbench.stop();
  expect(workbench.read(".workbench/history.jsonl")).toMatch(/connection\.password' = '\[hidden\]'/);
  await workbench.start();

  await open(page, workbench, fence("SHOW STREAMS;"));
  await press(page, "History of statements");
  await expect(page.locator("#picker").getByRole("option")).toHaveText([
    /CONNECTOR.*Failed/,
    /^INSERT/,
    /^CREATE STREAM/,
  ]);
  await audit(page);
  await pickFirst(page, "clicks insert");
  await expect(cell(page, 1).getByRole("textbox")).toHaveText(click("a", 1));
  await expect(cell(page, 1)).toHaveAttribute("data-state", "new");

  await command(page, "clear history");
  await press(page.getByRole("dialog"), "Clear history");
  await expect(page.getByText("The history is empty")).toBeVisible();
  await keys(page, "Escape", "h");
  await expect(page.locator("#picker")).toContainText("Statements that you run are listed here.");
});
