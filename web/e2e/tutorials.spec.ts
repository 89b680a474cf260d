import type { Page } from "@playwright/test";
import { auditBothThemes } from "./audit";
import { cell, command, expect, expectLive, expectRows, fence, open, press, test } from "./fixtures";

const generators = (page: Page) => page.getByRole("region", { name: "Generators" });

test("sample data is written into a notebook, runs, and stops from the home page", async ({ page, workbench }) => {
  await open(page, workbench, fence("SHOW TOPICS;"));
  await press(page, "Sample data");
  const dialog = page.getByRole("dialog", { name: "Sample data" });
  await dialog.getByLabel("Records", { exact: true }).selectOption("orders");
  await expect(dialog.getByLabel("Schema Registry")).toBeHidden();
  await dialog.getByLabel("Format").selectOption("PROTOBUF");
  await expect(dialog.getByLabel("Schema Registry")).toBeVisible();
  await dialog.getByLabel("Records a second").fill("many");
  await expect(dialog.getByRole("alert")).toContainText("The rate must be");
  await dialog.getByLabel("Records a second").fill("20");
  await expect(dialog.getByLabel("The statement")).toContainText("'max.interval' = '100'");
  await auditBothThemes(page);
  await press(dialog, "Write the cells");
  await expect(cell(page, 1).getByRole("textbox")).toBeFocused();
  expect(JSON.stringify(await workbench.execute("SHOW CONNECTORS;"))).not.toContain("GENERATOR");

  await press(page, "Run all");
  await expectLive(cell(page, 3));
  await expect(cell(page, 3)).toContainText("City_");
  await command(page, "Add sample data");
  await press(dialog, "Cancel");

  await page.goto(workbench.url("/"));
  await expect(generators(page)).toContainText(/SAMPLE_ORDERS_PROTOBUF_GENERATOR\s*Running/);
  await auditBothThemes(page);
  await press(page, "Stop SAMPLE_ORDERS_PROTOBUF_GENERATOR");
  await expect(generators(page)).toContainText("None is running");
});

test("a tutorial is added beside a namesake, runs, and fills its screen", async ({ page, workbench }) => {
  const tutorial = workbench.read("stopped-cars.md");
  workbench.write("stopped-cars.md", "# My own");
  await page.goto(workbench.printed.href);
  await page.getByRole("button", { name: "Stopped cars" }).click();
  await expect(page).toHaveURL(/stopped-cars-2\.md$/);
  expect(workbench.read("stopped-cars.md")).toBe("# My own");

  await press(page, "Run all");
  await expect(page.locator(".progress")).not.toContainText("Running");
  const fleet = cell(page, "FROM taxi_fleet");
  await fleet.scrollIntoViewIfNeeded();
  await expectRows(fleet.locator("ksql-grid"), [
    ["amber", "harbour"],
    ["blue", "airport"],
  ]);
  await expect.poll(() => workbench.pushQueries()).toHaveLength(4);

  await press(page, "Open as screen");
  const stopped = page.getByRole("region", { name: "Stopped cars" });
  await expect(stopped.locator("tbody tr")).toHaveCount(2);
  workbench.write("positions.csv", tutorial.match(/```csv\n([^`]*)```/)?.[1] ?? "");
  workbench.command("import", "--workspace", workbench.path(""), "car_positions", workbench.path("positions.csv"));
  await expect(stopped.locator("tbody tr").first()).toContainText(/blue.*08:03.*59\.931/);
});

test("page views reach the chart through three formats", async ({ page, workbench }) => {
  await page.goto(workbench.printed.href);
  await page.getByRole("link", { name: "Page views and users" }).click();
  await press(page, "Run all");
  await expect(cell(page, "PRINT 'site_visits'")).toHaveAttribute("data-state", "ok");
  await cell(page, "PRINT 'site_visits'").scrollIntoViewIfNeeded();
  await expect(cell(page, "PRINT 'site_visits'")).toContainText(/User_\d,Page_\d\d,/);
  await cell(page, "AS views").scrollIntoViewIfNeeded();
  await expect(cell(page, "AS views")).toContainText(/Region_\d/);
});
