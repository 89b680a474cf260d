import { cell, expect, failingRequests, fence, press } from "./fixtures";
import { test } from "./screen-fixtures";

for (const fault of ["buffer", "buffer frames"] as const) {
  test(`a notebook names a proxy that would ${fault}`, failingRequests, async ({ page, workbench, networkTo }) => {
    const proxy = await networkTo(workbench);
    proxy.fault = fault;
    workbench.write("test.md", fence("SHOW STREAMS;"));
    await page.clock.install();
    await page.goto(`http://${proxy.host}/notebooks/test.md?token=${workbench.token}`);
    if (fault === "buffer frames") await press(page, "Run all");
    await page.clock.runFor(3000);
    await expect(page.locator(".banners")).toContainText("a proxy may be blocking it");

    proxy.fault = undefined;
    if (fault === "buffer frames") proxy.cut();
    else await page.clock.runFor(7000);
    await expect(page.locator(".banners")).not.toContainText("proxy");
    await press(page, "Run all");
    await expect(cell(page, 0)).toContainText("KSQL_PROCESSING_LOG");
  });
}
