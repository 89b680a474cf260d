import type { Page } from "@playwright/test";
import {
  cell,
  choose,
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
  watchClicks,
} from "./fixtures";

test.beforeEach(async ({ page, workbench }) => {
  await workbench.execute(createClicks);
  await open(page, workbench, fence(watchClicks), "Prose\n");
  await press(page, "Run all");
  await expectLive(cell(page, 0));
  expect(await workbench.pushQueries()).toHaveLength(1);
});

const endings: Record<string, (page: Page) => Promise<unknown>> = {
  Stop: (page) => press(cell(page, 0), "Stop"),
  "Stop all": (page) => press(page, "Stop all"),
  "deleting the cell": (page) => choose(cell(page, 0), "Delete"),
  "leaving the page": (page) => page.getByRole("link", { name: "Home" }).click(),
  "closing the tab": (page) => page.close(),
};

for (const [name, end] of Object.entries(endings)) {
  test(`${name} ends the query on the server`, async ({ page, workbench }) => {
    await end(page);
    await expect.poll(() => workbench.pushQueries()).toEqual([]);
  });
}

test("running again replaces the query on the server", async ({ page, workbench }) => {
  const [first] = await workbench.pushQueries();
  await press(cell(page, 0), "Run");
  await expect.poll(async () => (await workbench.pushQueries()).map((id) => id === first)).toEqual([false]);
});

test("moving a live cell leaves it running", async ({ page, workbench }) => {
  await choose(cell(page, 0), "Move down");
  await choose(page.getByRole("group", { name: "Markdown cell" }), "Move down");
  await workbench.execute(click("a", 1));
  await expectRows(cell(page, 0), [["a", "1"]]);
});

test(
  "a query lost in a crash says so, keeps its rows, and can be run again",
  failingRequests,
  async ({ page, workbench }) => {
    const feed = cell(page, 0);
    await workbench.execute(click("a", 1));
    await expectRows(feed, [["a", "1"]]);
    await workbench.stop("SIGKILL");
    await expect(feed.locator(".state")).toHaveText("LOST");
    await expectRows(feed, [["a", "1"]]);

    await workbench.start();
    await expect(page.getByRole("button", { name: "Run all" })).toBeEnabled();
    await expect(feed.locator(".state")).toHaveText("LOST");
    await press(feed, "Run again");
    await expectLive(feed);
    await feed.getByRole("combobox", { name: "Start from" }).selectOption("Beginning");
    await expectRows(feed, [["a", "1"]]);
  },
);

test("a reset asks first, ends queries, empties the engine and keeps notebooks", async ({
  page,
  context,
  workbench,
}) => {
  const home = await context.newPage();
  await home.goto(workbench.url("/"));
  await press(home, "Reset engine data");
  await home.keyboard.press("Enter");
  await expect(home.getByRole("dialog")).toBeHidden();
  await workbench.execute("DESCRIBE clicks;");

  await press(home, "Reset engine data");
  await press(home, "Delete all data");
  await expect(home.getByText("The engine is empty")).toBeVisible();
  await expect(cell(page, 0).locator(".state")).not.toHaveText("LIVE");
  await page.reload();
  await expect(page.locator("ksql-catalog")).toContainText("No streams or tables of your own");
  await expect(cell(page, 0)).toContainText(watchClicks);
});
