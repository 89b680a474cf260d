import { append, cell, expect, expectLive, failingRequests, press, rows, test } from "./fixtures";

test(
  "a newcomer runs the tour, edits it, restarts, and finds everything there",
  failingRequests,
  async ({ page, workbench }) => {
    await page.goto(workbench.printed.href);
    await page.getByRole("link", { name: "Start the tour" }).click();
    const catalog = page.locator("ksql-catalog");
    await expect(catalog).toContainText("No streams or tables of your own");
    expect(await page.locator(".topbar h1").evaluate((title) => title.scrollWidth - title.clientWidth)).toBe(0);

    await press(page, "Run all");
    const pull = cell(page, "updates FROM users;").locator("ksql-grid").last();
    const push = cell(page, "UCASE(pageid)");
    await expect(pull.getByRole("gridcell", { name: /^User_/ }).first()).toBeVisible();
    await expectLive(push);
    await expect(push.getByRole("gridcell", { name: /^PAGE_/ }).first()).toBeInViewport();
    const before = await rows(push);
    await expect.poll(() => rows(push)).not.toEqual(before);
    await expect(cell(page, "SHOW QUERIES")).toHaveAttribute("data-state", "ok");
    await expect(cell(page, "DROP CONNECTOR")).toHaveAttribute("data-state", "new");
    await expect(catalog.locator("summary")).toContainText(["PAGEVIEWS", "USERS"]);

    await append(push, " -- my first edit");
    await expect.poll(() => workbench.read("tour.md")).toContain("EMIT CHANGES; -- my first edit\n");
    await expect(page.locator(".save-status")).toHaveText("Saved");

    await workbench.stop();
    await expect(page.getByText("Reconnecting to the workbench")).toBeVisible();
    await expect(page.getByText("LIVE", { exact: true })).toHaveCount(0);
    await expect(page.getByRole("button", { name: "Run all" })).toBeDisabled();

    await workbench.start();
    await expect(page.getByText("Reconnecting to the workbench")).toBeHidden();
    await press(push, "Run");
    await expectLive(push);
    await expect(push.getByRole("gridcell", { name: /^PAGE_/ }).first()).toBeVisible();

    await page.reload();
    await expect(push).toContainText("my first edit");
    await expect(catalog.locator("summary")).toContainText(["PAGEVIEWS", "USERS"]);
    await press(page, "Run all");
    await expect(cell(page, "SHOW QUERIES")).toHaveAttribute("data-state", "ok");
  },
);
