import { auditBothThemes } from "./audit";
import { cell, click, createClicks, expect, failingRequests, fence, open, press, test, watchClicks } from "./fixtures";

test("axe finds nothing in either theme", failingRequests, async ({ page, workbench }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.goto(workbench.url("/"));
  await expect(page.getByRole("heading", { name: "needs its token" })).toBeVisible();
  await auditBothThemes(page);
  await page.goto(workbench.printed.href);
  await auditBothThemes(page);

  const cells = [
    createClicks + click("a", 1),
    "SELECT * FROM clicks; SHOW STREAMS;",
    watchClicks,
    "SELECT oops FROM clicks; SHOW TABLES;",
  ];
  await open(
    page,
    workbench,
    "# Title\n\nProse with `code` and a [link](tour.md).\n",
    ...cells.map((sql) => fence(sql)),
  );
  await press(page, "Run all");
  await expect(cell(page, 3)).toHaveAttribute("data-state", "failed");
  await expect(cell(page, 2)).toContainText("Likely cause");
  await page.locator("ksql-catalog").getByTitle("CLICKS", { exact: true }).click();
  await press(cell(page, 1), "Cell actions");
  await auditBothThemes(page);

  await page.keyboard.press("Escape");
  await workbench.stop("SIGKILL");
  await expect(cell(page, 2)).toContainText("The query was lost");
  await auditBothThemes(page);
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog", { name: "Keyboard shortcuts" })).toBeVisible();
  await auditBothThemes(page);
});
