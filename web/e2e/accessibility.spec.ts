import { audit } from "./audit";
import { cell, click, createClicks, expect, failingRequests, fence, open, press, test, watchClicks } from "./fixtures";

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing in the ${colorScheme} theme`, failingRequests, async ({ page, workbench }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.goto(workbench.url("/"));
    await expect(page.getByRole("heading", { name: "needs its token" })).toBeVisible();
    await audit(page);
    await page.goto(workbench.printed.href);
    await audit(page);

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
    await audit(page);

    await page.keyboard.press("Escape");
    await workbench.stop("SIGKILL");
    await expect(cell(page, 2)).toContainText("The query was lost");
    await audit(page);
    await page.keyboard.press("?");
    await expect(page.getByRole("dialog", { name: "Keyboard shortcuts" })).toBeVisible();
    await audit(page);
  });
}
