import type { Page } from "@playwright/test";
import { audit, auditBothThemes } from "./audit";
import { cell, expect, keys, press } from "./fixtures";
import { recorded, test } from "./replay";
import type { Workbench } from "./workbench";

async function visit(page: Page, workbench: Workbench): Promise<void> {
  await page.goto(workbench.printed.href);
  await page.getByRole("link", { name: "Connectors", exact: true }).click();
}

test("a connector is listed with its topic, and dropped after a yes", async ({ page, workbench }) => {
  await visit(page, workbench);
  await press(page, "Sample data");
  await press(page, "Write the cells");
  await expect(page.locator("#picker input")).toBeFocused();
  await keys(page, "Enter");
  const create = await cell(page, 0).getByRole("textbox").innerText();
  await workbench.execute(create.replace("sample_pageviews_generator", () => "`a/b, 50% <i>`"));

  await visit(page, workbench);
  await expect(page.getByRole("row").nth(1)).toContainText(/a\/b, 50% <i>.*Running.*1 of 1 running.*sample_pageviews/);
  await audit(page);
  await keys(page, "/", "ArrowDown", "Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("a/b, 50% <i>");
  await press(page, "Drop");
  await expect(page.getByRole("dialog")).toContainText("Drop the connector a/b, 50% <i>?");
  await keys(page, "Enter"); // The default is no.
  expect(JSON.stringify(await workbench.execute("SHOW CONNECTORS;"))).toContain("50%");
  await press(page, "Drop");
  await press(page.getByRole("dialog"), "Drop");
  await expect(page.getByText("No connectors. One brings")).toBeVisible();
});

test("a real server's failed task shows its error, with no secret", async ({ page, replaying }) => {
  const real = recorded("connectors/failed-task");
  const leaking = (chunk: string) => chunk.replaceAll("missing/out.txt", "ftp://app:hunter2@files/out.txt");
  await visit(
    page,
    await replaying((sql) => {
      const reply = real(sql);
      return reply && { ...reply, chunks: reply.chunks.map(leaking) };
    }),
  );
  await expect(page.getByRole("row").nth(1)).toContainText(/Warning.*0 of 1 running.*Not reported.*Couldn't find/);
  await page.getByRole("link", { name: "BROKEN" }).click();
  const tasks = page.getByRole("region", { name: "Tasks" });
  await expect(tasks.getByRole("alert")).toContainText(
    "Caused by: java.nio.file.NoSuchFileException: ftp://app:[hidden]@",
  );
  await tasks.getByText("Stack trace").press("Enter");
  await expect(tasks.getByText("FileStreamSinkTask.java:74")).toBeVisible();
  expect(await page.content()).not.toContain("hunter2");
  await auditBothThemes(page);
});

test("a server with no Kafka Connect says so", async ({ page, replaying }) => {
  await visit(page, await replaying(recorded("connectors/connect-down")));
  await expect(page.locator(".banners")).toContainText("This server reaches no Kafka Connect");
  await expect(page.getByText("set ksql.connect.url")).toBeVisible();
  await expect(page.getByText("No connectors")).toHaveCount(0);
});
