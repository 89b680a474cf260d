import { readFileSync } from "node:fs";
import type { Locator, Page } from "@playwright/test";
import { audit } from "./audit";
import { cell, click, createClicks, expect, expectLive, fence, open, press, test } from "./fixtures";

const perMinute =
  "SELECT k, SUM(n) AS total, COUNT(*) AS hits FROM clicks WINDOW TUMBLING (SIZE 1 MINUTE) GROUP BY k HAVING SUM(n) > 0 EMIT CHANGES;";

/** The first of the --chart-N tokens. */
const blue = { light: [0x06, 0x60, 0xaa], dark: [0x42, 0x99, 0xdf] };

function at(minute: number, k: string, n: number): string {
  return `INSERT INTO clicks (ROWTIME, k, n) VALUES (${Date.UTC(2026, 9, 14, 14, minute)}, '${k}', ${n});`;
}

function plotOf(inCell: Locator): Locator {
  return inCell.getByRole("application").getByRole("img");
}

async function pick(inCell: Locator, setting: RegExp, option: string): Promise<void> {
  await inCell.getByRole("button", { name: setting }).press("Enter");
  await inCell.page().getByRole("menuitem", { name: option, exact: true }).press("Enter");
}

async function command(page: Page, name: string): Promise<void> {
  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type(name);
  await page.keyboard.press("Enter");
}

function hasColour(image: Locator, colour: number[]): Promise<boolean> {
  return image.evaluate((source: HTMLCanvasElement | HTMLImageElement, wanted) => {
    const context = new OffscreenCanvas(source.width, source.height).getContext("2d");
    context?.drawImage(source, 0, 0);
    const data = context?.getImageData(0, 0, source.width, source.height).data ?? [];
    return data.some((_, i) => i % 4 === 0 && wanted.every((channel, c) => data[i + c] === channel));
  }, colour);
}

test("a live line follows its windows, the zone, the theme and the page's width", async ({ page, workbench }) => {
  await workbench.execute(createClicks + at(0, "a", 1000) + at(0, "b", 5) + at(1, "a", 2000) + at(2, "a", 1));
  await open(page, workbench, fence(perMinute, "from=earliest"));
  const chart = cell(page, 0);
  await press(chart, "Run");
  await chart.getByRole("tab", { name: "Chart" }).click();
  await expect
    .poll(() => workbench.read("test.md"))
    .toContain("{from=earliest series=K view=line x=WINDOWSTART y=TOTAL}");
  await expect(plotOf(chart)).toHaveAccessibleName(
    "Line chart of TOTAL by WINDOWSTART, for each K. From 2026-10-14 14:00 UTC to 2026-10-14 14:02 UTC. Last values: a: 1 so far; b: 5.",
  );
  await workbench.execute(at(2, "a", 2) + at(0, "b", -5));
  await expect(plotOf(chart)).toHaveAccessibleName(/14:02 UTC. Last values: a: 3 so far\.$/);

  const readout = chart.locator(".chart-readout");
  await chart.getByRole("application").press("ArrowLeft");
  await page.keyboard.press("ArrowLeft");
  await expect(chart.getByRole("application").locator("[aria-live]")).toHaveText("2026-10-14 14:01 UTC a 2,000");
  await workbench.execute(at(1, "a", 1));
  await expect(readout).toContainText("2,001");
  await audit(page);
  await page.keyboard.press("Escape");
  await expect(readout).toBeHidden();
  await plotOf(chart).hover({ position: { x: 60, y: 100 } });
  await expect(readout).toContainText("1,000");

  await command(page, "Switch the time zone");
  await page.keyboard.type("Kolkata");
  await page.keyboard.press("Enter");
  await expect(plotOf(chart)).toHaveAccessibleName(/From 2026-10-14 19:30 Asia\/Kolkata/);
  const canvas = chart.locator("canvas");
  expect([await hasColour(canvas, blue.light), await hasColour(canvas, blue.dark)]).toEqual([true, false]);
  await page.emulateMedia({ colorScheme: "dark" });
  await expect.poll(() => hasColour(canvas, blue.dark)).toBe(true);
  await page.setViewportSize({ width: 800, height: 700 });
  await expect.poll(async () => (await canvas.boundingBox())?.width).toBe((await plotOf(chart).boundingBox())?.width);

  const download = page.waitForEvent("download");
  await command(page, "Download HTML");
  const report = await page.context().newPage();
  await report.setContent(readFileSync(await (await download).path(), "utf8"));
  expect(await hasColour(report.getByRole("img", { name: /^Line chart of TOTAL.*a: 3 so far/ }), blue.light)).toBe(
    true,
  );
});

test("the form chooses what is drawn by keyboard, and writes it to the fence", async ({ page, workbench }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await workbench.execute(createClicks + at(0, "a", 7) + at(0, "b", 1200) + at(1, "a", 3));
  await open(page, workbench, fence(perMinute, "from=earliest view=Area y=totl"));
  const chart = cell(page, 0);
  const attributes = () =>
    workbench
      .read("test.md")
      .match(/{from=earliest (.*)}/)?.[1]
      ?.split(" ")
      .sort()
      .join(" ");
  await press(chart, "Run");
  await expect(chart).toContainText("The chart's y is totl, but the result has no such columnChoose from TOTAL, HITS.");
  await chart.getByRole("button", { name: "Use the suggestion" }).press("Enter");
  await expect(chart.getByRole("button", { name: "Type Area" })).toBeFocused();
  await pick(chart, /^Windows/, "Closed only");
  await pick(chart, /^Y/, "Add HITS");
  await expect(plotOf(chart)).toHaveAccessibleName(
    /^Area chart.* At 2026-10-14 14:00 UTC.*b · HITS: 1; b · TOTAL: 1,200/,
  );
  await expect.poll(attributes).toBe('series=K view=area windows=closed x=WINDOWSTART y="TOTAL,HITS"');
  await audit(page);

  const items = chart.getByRole("listitem");
  await pick(chart, /^Y/, "TOTAL");
  await pick(chart, /^Type/, "Bar");
  await expect(items).toHaveText(["b1,200", "a7"]);
  await expect.poll(attributes).toBe("view=bar windows=closed x=K y=TOTAL");
  await audit(page);
  await pick(chart, /^X/, "WINDOWSTART");
  await expect(plotOf(chart)).toHaveAccessibleName(/^Bar chart of TOTAL by WINDOWSTART, for each K/);

  await pick(chart, /^Type/, "Number");
  await pick(chart, /^Windows/, "All");
  await expect(items).toHaveText(["a · TOTAL3so far"]);
  await workbench.execute(
    `INSERT INTO clicks (ROWTIME, k, n) VALUES (${Date.UTC(2026, 9, 14, 14, 1)}, 'a', 9007199254740990);`,
  );
  await expect(items).toHaveText(["a · TOTAL9,007,199,254,740,993so far"]);
  await expect(chart).toContainText("The window from 2026-10-14 14:01 UTC.");
  await page.emulateMedia({ colorScheme: "light" });
  await audit(page);
});

test("a chart draws on a slow clock, ends on the last row, and stands still in a pause", async ({
  page,
  workbench,
}) => {
  await workbench.execute(createClicks);
  await page.clock.install();
  await open(page, workbench, fence("SELECT n FROM clicks EMIT CHANGES;", "view=line"));
  const chart = cell(page, 0);
  await press(chart, "Run");
  await expectLive(chart);
  await expect(chart).toContainText("No rows to draw");
  await workbench.execute(click("a", 1));
  await expect(plotOf(chart)).toHaveAccessibleName(/At Row 1. Last values: N: 1\./);

  // With the clock stopped, one more drawing at most can come, however many batches do.
  await page.clock.pauseAt(Date.now() + 60_000);
  for (const n of [2, 3, 4]) {
    await workbench.execute(click("a", n));
    await page.waitForTimeout(150);
  }
  await expect(plotOf(chart)).toHaveAccessibleName(/N: [12]\./);
  await page.clock.resume();
  await expect(plotOf(chart)).toHaveAccessibleName(/From Row 1 to Row 4. Last values: N: 4\./);

  await press(chart, "Pause");
  await workbench.execute(click("a", 5));
  await expect(chart).toContainText("1 waiting");
  await expect(plotOf(chart)).toHaveAccessibleName(/N: 4\./);
  await press(chart, "Resume");
  await expect(plotOf(chart)).toHaveAccessibleName(/N: 5\./);
});
