import { renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import {
  append,
  cell,
  createClicks,
  expect,
  expectLive,
  failingRequests,
  fence,
  hold,
  open,
  press,
  test,
  watchClicks,
} from "./fixtures";
import type { Workbench } from "./workbench";

const original = fence("SHOW STREAMS;");
const edited = fence("SHOW STREAMS; -- kept");

test("an edit changes only its own line of a Windows file", async ({ page, workbench }) => {
  const windows = (body: string) => `\uFEFF---\ntitle: T\n---\n\n* odd  spacing\n\n\n${body}`.replaceAll("\n", "\r\n");
  await open(page, workbench, windows(original));
  await append(cell(page, 0), " -- kept");
  await expect.poll(() => workbench.read("test.md")).toBe(windows(edited));
});

test("closing the tab right after typing saves", async ({ page, workbench }) => {
  await page.clock.install();
  await open(page, workbench, original);
  // With the clock stopped, the pause that autosave waits for never comes.
  await page.clock.pauseAt(Date.now() + 600_000);
  await append(cell(page, 0), " -- kept");
  await expect(page.locator(".save-status")).toHaveText("Saving");
  await page.close();
  await expect.poll(() => workbench.read("test.md")).toBe(edited);
});

test("an edit made while the server is down is saved when it is back", failingRequests, async ({ page, workbench }) => {
  await open(page, workbench, original);
  await workbench.stop();
  await append(cell(page, 0), " -- kept");
  await expect(page.locator(".save-status")).toHaveText("Not saved");
  await workbench.start();
  await expect(page.locator(".save-status")).toHaveText("Saved");
  expect(workbench.read("test.md")).toBe(edited);
});

for (const [meanwhile, onDisk, savedIn] of [
  ["nothing else happens", original, "test.md"],
  ["the file changes", fence("SHOW TOPICS;"), "test-conflict.md"],
] as const) {
  test(
    `an edit outlives both the server and its tab when ${meanwhile}`,
    failingRequests,
    async ({ page, context, workbench }) => {
      await open(page, workbench, original);
      await workbench.stop();
      await append(cell(page, 0), " -- kept");
      await page.close();
      await workbench.start();

      const next = await context.newPage();
      await open(next, workbench, onDisk);
      expect(workbench.read(savedIn)).toBe(edited);
      await expect(next.locator("main")).toContainText(savedIn === "test.md" ? "-- kept" : `they are in ${savedIn}`);
    },
  );
}

/** The workspace's folder, as the home page names it. */
async function workspaceOf(page: Page, workbench: Workbench): Promise<string> {
  const home = await page.request.get(workbench.url("/"), { headers: { Accept: "text/html" } });
  const [, folder] = (await home.text()).match(/"The workspace: ([^"]+)"/) ?? [];
  if (!folder) throw new Error("the home page names no workspace");
  return folder;
}

const changes = /\/changes\//;

test("a conflict with the disk keeps both versions, each with its front matter", async ({ page, workbench }) => {
  const head = "---\nparams: {n: 1}\n---\n";
  await hold(page, changes);
  await open(page, workbench, head + original);
  await page.goto(workbench.url("/notebooks/test.md?n=2#cell-1"));
  workbench.write("test.md", "From an editor\n");
  await append(cell(page, 0), " -- ke");
  await expect(page.getByText("test.md was changed elsewhere")).toBeVisible();
  await append(cell(page, 0), "pt");
  await expect.poll(() => workbench.read("test-conflict.md")).toBe(head + edited);
  expect(workbench.read("test.md")).toBe("From an editor\n");
  await expect(page).toHaveURL(/test-conflict\.md\?n=2#cell-1$/);
  await expect(page.getByRole("treeitem", { name: "test-conflict.md" })).toHaveAttribute("aria-current", "page");
});

test("changes on disk and in another tab appear, and live queries go on", async ({ page, context, workbench }) => {
  await workbench.execute(createClicks);
  await open(page, workbench, fence(watchClicks), original);
  await press(cell(page, 0), "Run");
  await expectLive(cell(page, 0));
  const queries = await workbench.pushQueries();

  // A page's own save is no change: a prose cell would lose the blank lines that are being typed.
  await press(page, "Add Markdown cell");
  await page.keyboard.type("Notes\n\n");
  await expect.poll(() => workbench.read("test.md")).toContain("Notes");
  for (const _ of [1, 2]) await page.waitForResponse(changes);
  await page.keyboard.type("More");
  await expect.poll(() => workbench.read("test.md")).toContain("Notes\n\nMore");
  await expect(page.locator(".save-status")).toHaveText("Saved");

  const head = "---\ntitle: From disk\n---\n";
  workbench.write("test.md", `${head}${fence(watchClicks)}\n~~~sql\nSHOW STREAMS;\n~~~\n`);
  await expect(page.getByRole("heading", { name: "From disk" })).toBeVisible();
  await expect(page.locator(".cells > *")).toHaveCount(2);

  const other = await context.newPage();
  await other.goto(page.url());
  await append(cell(other, 1), " -- there");
  await expect(cell(page, 1)).toContainText("-- there");
  await append(cell(page, 1), ", here");
  await expect(cell(other, 1)).toContainText("-- there, here");
  expect(workbench.read("test.md")).toBe(`${head}${fence(watchClicks)}\n~~~sql\nSHOW STREAMS; -- there, here\n~~~\n`);
  expect(workbench.read("test-conflict.md")).toBe("");
  expect(await workbench.pushQueries()).toEqual(queries);
});

test("an edit typed while a change is on its way is merged with it", async ({ page, workbench }) => {
  await open(page, workbench, original, fence("SHOW TABLES;"));
  const releaseSaves = await hold(page, /\/notebooks\//, "PUT");
  const releaseChecks = await hold(page, changes);
  const check = await page.waitForRequest(changes);
  workbench.write("test.md", `${original}\n${fence("SHOW TOPICS;")}`);
  await append(cell(page, 0), " -- ke");
  releaseChecks();
  expect(await (await check.response())?.text()).toContain("SHOW TOPICS");
  await append(cell(page, 0), "pt");
  releaseSaves();
  await expect(cell(page, 1)).toContainText("SHOW TOPICS");
  await expect(cell(page, 0)).toContainText("-- kept");
  expect(workbench.read("test.md")).toBe(`${edited}\n${fence("SHOW TOPICS;")}`);
});

test("two tabs and the disk change one cell, and every version is kept", async ({ page, context, workbench }) => {
  const other = await context.newPage();
  for (const tab of [page, other]) {
    await hold(tab, changes);
    await open(tab, workbench, original);
  }
  workbench.write("test.md", fence("SHOW TOPICS;"));
  for (const [tab, text, copy] of [
    [page, " -- one", "test-conflict.md"],
    [other, " -- two", "test-conflict-2.md"],
  ] as const) {
    await append(cell(tab, 0), text);
    await expect.poll(() => workbench.read(copy)).toBe(fence(`SHOW STREAMS;${text}`));
  }
  expect(workbench.read("test.md")).toBe(fence("SHOW TOPICS;"));
});

test("the page outlasts its file being renamed, spoilt and deleted elsewhere", async ({ page, workbench }) => {
  await open(page, workbench, original);
  const folder = await workspaceOf(page, workbench);
  renameSync(join(folder, "test.md"), join(folder, "new name.md"));
  await expect(page).toHaveURL(/new%20name\.md$/);
  await append(cell(page, 0), " -- kept");
  await expect.poll(() => workbench.read("new name.md")).toBe(edited);

  workbench.write("new name.md", "\0");
  await expect(page.getByText("new name.md can no longer be read")).toBeVisible();
  rmSync(join(folder, "new name.md"));
  await expect(page.getByText("new name.md was deleted or moved elsewhere")).toBeVisible();
  await expect(page.locator(".save-status")).toHaveText("Not saved");
  await press(page, "Save it again");
  await expect(page.locator(".save-status")).toHaveText("Saved");
  await expect(page.locator(".banners")).toBeEmpty();
  expect(workbench.read("new name.md")).toBe(edited);
});

test("the home page saves a draft whose notebook has gone", failingRequests, async ({ page, context, workbench }) => {
  await open(page, workbench, original);
  const folder = await workspaceOf(page, workbench);
  await workbench.stop();
  await append(cell(page, 0), " -- kept");
  await page.close();
  rmSync(join(folder, "test.md"));
  await workbench.start();

  const home = await context.newPage();
  await home.goto(workbench.printed.href);
  await expect(home.getByText("test.md had been deleted meanwhile, so they are in test-conflict.md")).toBeVisible();
  expect(workbench.read("test-conflict.md")).toBe(edited);
});

test("an old tab leaves alone another folder at its address", failingRequests, async ({ page, workbench }) => {
  await open(page, workbench, original);
  const folder = await workspaceOf(page, workbench);
  await workbench.stop();
  // The workspace's name now leads to another folder.
  renameSync(folder, `${folder}-other`);
  symlinkSync(`${folder}-other`, folder);
  workbench.write("test.md", "Another notebook\n");
  await workbench.start();
  await expect(page.getByText("This notebook is out of reach")).toBeVisible();
  await append(cell(page, 0), " -- kept");
  await expect(page.getByText("Your edits are not saved yet")).toBeVisible();
  expect(workbench.read("test.md")).toBe("Another notebook\n");
});

test("read-only mode says so, reads, and changes nothing", async ({ page, launch }) => {
  const workbench = await launch("--read-only");
  await open(page, workbench, original, fence("DROP STREAM clicks;"));
  await expect(page.getByText("Read-only", { exact: true })).toBeVisible();
  await append(cell(page, 0), " -- not kept");
  await expect(page.locator(".save-status")).toHaveText("Not saved");
  await press(page, "Run all");
  await expect(cell(page, 0)).toHaveAttribute("data-state", "ok");
  await expect(cell(page, 1).getByRole("alert")).toContainText("read-only");
  expect(workbench.read("test.md")).not.toContain("not kept");

  workbench.write("test.md", "From an editor\n");
  await expect(page.getByText("This page keeps your edits instead")).toBeVisible();
  await expect(cell(page, 0)).toContainText("not kept");
});
