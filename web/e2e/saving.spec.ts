import { append, cell, expect, failingRequests, fence, open, press, test } from "./fixtures";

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

test("a conflict with the disk keeps both versions", async ({ page, workbench }) => {
  await open(page, workbench, original);
  workbench.write("test.md", "From an editor\n");
  await append(cell(page, 0), " -- ke");
  await expect(page.getByText("test.md was changed elsewhere")).toBeVisible();
  await append(cell(page, 0), "pt");
  await expect.poll(() => workbench.read("test-conflict.md")).toBe(edited);
  expect(workbench.read("test.md")).toBe("From an editor\n");
  await expect(page).toHaveURL(/test-conflict\.md$/);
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
});
