import type { Locator, Page } from "@playwright/test";
import { auditBothThemes } from "./audit";
import {
  append,
  cell,
  command,
  createClicks,
  expect,
  expectLive,
  failingRequests,
  fence,
  hold,
  keys,
  open,
  pickFirst,
  press,
  test,
  watchClicks,
} from "./fixtures";

const picture = '<svg xmlns="http://www.w3.org/2000/svg" width="12" height="12"/>';

function row(page: Page, name: string): Locator {
  return page.getByRole("treeitem", { name, exact: true });
}

async function act(page: Page, name: string, action: string): Promise<void> {
  await row(page, name).hover();
  await press(page, `Actions for ${name}`);
  await page.getByRole("menuitem", { name: action }).click();
}

async function answer(page: Page, text: string): Promise<void> {
  await expect(page.getByRole("dialog").getByRole("textbox")).toBeFocused();
  await page.keyboard.type(text);
  await page.keyboard.press("Enter");
}

test(
  "files are organised by keyboard while the open notebook stays live",
  failingRequests,
  async ({ page, workbench }) => {
    workbench.keepOnly("tour.md");
    await workbench.execute(createClicks);
    const source = `---\nparams: {n: 1}\n---\n${fence(watchClicks)}`;
    await open(page, workbench, source);
    await page.goto(workbench.url("/notebooks/test.md?n=2#cell-1"));
    await press(cell(page, 0), "Run");
    await expectLive(cell(page, 0));
    const queries = await workbench.pushQueries();
    const tour = workbench.read("tour.md");

    await command(page, "New folder");
    await answer(page, "my team");
    await row(page, "my team").focus();
    await keys(page, "Home", "F2");
    await answer(page, "Tour");
    await expect(page.getByRole("dialog").getByRole("alert")).toHaveText("tour.md already exists");
    await auditBothThemes(page);
    await keys(page, "Escape", "F2");
    await answer(page, "clicks #1");
    await expect(row(page, "clicks #1.md")).toBeFocused();
    await expect(row(page, "clicks #1.md")).toContainText("1 live");
    expect(workbench.read("tour.md")).toBe(tour);

    await keys(page, "Tab", "Enter", "ArrowDown", "Enter");
    await pickFirst(page, "team");
    await expect(page).toHaveURL(/\/notebooks\/my%20team\/clicks%20%231\.md\?n=2#cell-1$/);
    await expect(row(page, "clicks #1.md")).toBeFocused();
    await keys(page, "ArrowLeft", "ArrowLeft");
    await expect(row(page, "clicks #1.md")).toBeHidden();
    await expect(row(page, "my team")).toContainText("1 live");
    await keys(page, "F2");
    await answer(page, "crew");
    await expect(row(page, "crew")).toBeFocused();
    await expect(page).toHaveURL(/\/crew\/clicks/);

    await keys(page, "Delete");
    await expect(page.getByText("crew/clicks #1.md is in the trash")).toBeVisible();
    await expect(row(page, "tour.md")).toBeFocused();
    await keys(page, "ControlOrMeta+z");
    await expect(page.locator(".banners")).toBeEmpty();
    await expect(page.locator(".save-status")).toHaveText("Saved");

    await append(cell(page, 0), " -- mine");
    await command(page, "Duplicate this notebook");
    await expect(row(page, "clicks #1-copy.md")).toBeVisible();
    expect(workbench.read("crew/clicks #1-copy.md")).toBe(source.replace("CHANGES;", "CHANGES; -- mine"));
    expect(await workbench.pushQueries()).toEqual(queries);

    await row(page, "tour.md").dragTo(row(page, "crew"));
    await expect.poll(() => workbench.read("crew/tour.md")).toBe(tour);
    await act(page, "crew", "New notebook");
    await answer(page, "Plan B");
    await expect(page).toHaveURL(/\/crew\/plan-b\.md$/);
  },
);

test("the trash undoes, restores beside a newer file, and deletes only after a yes", async ({ page, workbench }) => {
  workbench.write("old.md", "first");
  await open(page, workbench, "Text");
  await act(page, "old.md", "Move to the trash");
  await press(page, "Undo");
  await expect(page.getByText("Restored old.md")).toBeVisible();
  for (const name of ["old.md", "tour.md"]) {
    await act(page, name, "Move to the trash");
    await expect(row(page, name)).toBeHidden();
  }
  workbench.write("old.md", "second");

  await command(page, "Show the trash");
  const trash = page.getByRole("dialog", { name: "Trash" });
  await expect(trash.getByRole("listitem")).toContainText(["tour.md", "old.md"]);
  await auditBothThemes(page);
  await press(trash, "Restore old.md");
  await expect(trash).toContainText("Restored as old-2.md");
  expect([workbench.read("old.md"), workbench.read("old-2.md")]).toEqual(["second", "first"]);
  await press(trash, "Delete tour.md for good");
  await press(page, "Cancel");
  await press(trash, "Empty the trash");
  await press(page, "Delete for good");
  await expect(trash).toContainText("Deleted 1 item for good");
  await expect(trash.getByRole("listitem")).toHaveCount(0);
});

test("files are uploaded by button and by drop", failingRequests, async ({ page, workbench }) => {
  await page.goto(workbench.printed.href);
  const chooser = page.waitForEvent("filechooser");
  await press(page, "Open a file");
  const buffer = Buffer.from("\uFEFF-- Café\r\nSHOW STREAMS;\r\nSHOW TABLES;\r\n", "utf16le");
  await (await chooser).setFiles({ name: "tour.sql", mimeType: "text/plain", buffer });
  await expect(page).toHaveURL(/tour-2\.md$/);
  await expect(page.getByRole("group", { name: "KSQL cell" })).toContainText(["-- Café", "SHOW TABLES;"]);

  workbench.write("team/a.md", "");
  const dataTransfer = await page.evaluateHandle(() => {
    const dropped = new DataTransfer();
    const files = { "rows.csv": "a,b", "huge.md": "x".repeat(2 ** 21 + 1), "notes.md": "# Notes\r\n" };
    for (const [name, text] of Object.entries(files)) dropped.items.add(new File([text], name));
    return dropped;
  });
  await row(page, "team").dispatchEvent("dragover", { dataTransfer });
  await expect(page.getByText("of up to 2 MiB each, to team")).toBeVisible();
  await row(page, "team").dispatchEvent("drop", { dataTransfer });
  await expect(page.getByRole("alert")).toContainText(/2 files.*rows\.csv: only Markdown.*huge\.md.*2 MiB/s);
  await expect(row(page, "notes.md")).toBeVisible();
  expect(workbench.read("team/notes.md")).toBe("# Notes\r\n");
  await auditBothThemes(page);
});

test("new files appear, links and images are relative, and no request leaves", async ({ page, launch }) => {
  const workbench = await launch("--base-path", "/tools/ksql");
  const origins = new Set<string>();
  page.on("request", (request) => origins.add(new URL(request.url()).origin));
  await page.goto(workbench.printed.href);
  workbench.write("my team/img/a plan.svg", picture);
  workbench.write("my team/deep/b c.md", "# Deep\n\n![up](<../img/a plan.svg>) [home](../../tour.md)\n");
  workbench.write("my team/a.md", "# Start\n\n![down](img/a%20plan.svg) [next](<deep/b c.md>)\n");
  await page.getByRole("link", { name: "my team/a.md" }).click();
  await expect(page.getByRole("img", { name: "down" })).toHaveJSProperty("naturalWidth", 12);
  await page.getByRole("link", { name: "next" }).click();
  await expect(page.getByRole("img", { name: "up" })).toHaveJSProperty("naturalWidth", 12);
  await page.getByRole("link", { name: "home", exact: true }).click();
  await expect(page).toHaveURL(workbench.url("/notebooks/tour.md"));
  await expect(row(page, "b c.md")).toBeVisible();
  workbench.write("added.md", "");
  await row(page, "added.md").click();
  await expect(page).toHaveURL(/added\.md$/);
  expect([...origins]).toEqual([workbench.printed.origin]);
});

test("a search leads to the matching cell, among thousands of notebooks", async ({ page, workbench }) => {
  for (let n = 1; n <= 2000; n++) workbench.write(`many/${n}.md`, `# Number ${n}\n`);
  workbench.write("many/1999.md", ["# Found\n", fence("SHOW STREAMS;"), fence("SELECT <b>needle;")].join("\n"));
  await page.goto(workbench.printed.href);
  await press(page, "All 2,006 notebooks");
  const release = await hold(page, /\/files\/search/);
  await page.keyboard.type("NEEDLE");
  await expect(page.locator("#picker").getByRole("status")).toHaveText("Searching…");
  release();
  await expect(page.getByRole("option")).toContainText(["many/1999.md", "SELECT <b>needle;line 8"]);
  await expect(page.locator("#picker mark")).toHaveText("needle");
  await keys(page, "ArrowDown", "Enter");
  await expect(page).toHaveURL(/many\/1999\.md#line-8$/);
  await expect(cell(page, 1)).toHaveClass(/selected/);
  await expect(row(page, "1999.md")).toBeInViewport();
  await page.getByRole("treeitem", { name: "Show more (1,799 left)" }).click();
  await expect(row(page, "400.md")).toBeAttached();

  // In the open notebook, a hit counts the lines that were just typed.
  await append(cell(page, 0), `${"\n".repeat(8)}-- thread`);
  await press(page, "Search notebooks");
  await pickFirst(page, "thread");
  await expect(page).toHaveURL(/#line-12$/);
  await expect(cell(page, 0)).toBeFocused();
});

test("read-only mode lists and searches, and offers no change", async ({ page, launch }) => {
  const workbench = await launch("--read-only");
  workbench.write("team/a.md", "needle");
  await open(page, workbench, "Text");
  await row(page, "test.md").focus();
  await keys(page, "F2", "Delete", "n", "End", "ArrowRight", "ArrowRight");
  await expect(row(page, "a.md")).toBeFocused();
  await expect(page.getByRole("button", { name: /Actions for|New notebook|file actions/ })).toHaveCount(0);
  await page.keyboard.press("ControlOrMeta+k");
  await expect(
    page.getByRole("option", { name: /Search notebooks|this notebook|New (notebook|folder)|Upload|trash/ }),
  ).toHaveText(["Search notebooks"]);
  await pickFirst(page, "Search notebooks");
  await pickFirst(page, "needle");
  await expect(page).toHaveURL(/team\/a\.md#line-1$/);
});
