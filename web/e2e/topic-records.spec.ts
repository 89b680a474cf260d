import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { audit } from "./audit";
import { expect, failingRequests, keys, pickFirst, press, test } from "./fixtures";
import { addNumbers, column, createNumbers, createTopic, expectOffsets, openTopic, produce } from "./topic-fixtures";

const drawer = (page: Page) => page.getByRole("region", { name: "Record", exact: true });
const status = (page: Page) => page.locator(".records > .foot").getByRole("status");

async function submit(page: Page, field: string, text: string): Promise<void> {
  await page.getByRole("textbox", { name: field }).fill(text);
  await page.keyboard.press("Enter");
}

async function downloaded(page: Page, start: () => Promise<void>): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent("download"), start()]);
  return readFileSync(await download.path(), "utf8");
}

test("keys and values read as they are, in a guess that can be changed", async ({ page, workbench }) => {
  await createTopic(workbench, "odd");
  await produce(
    workbench,
    "odd",
    { key: "abcdefgh", value: '{"id":9007199254740993,"tag":"<b>"}', headers: [{ name: "from", value: "shop" }] },
    { key: "0000000000000001", value: "", as: ["HEX", "STRING"] },
    { key: "fffe", value: "00ff", as: ["HEX", "HEX"] },
    { key: "61 000000000000ea60", as: ["HEX", "STRING"] },
    { key: "null", value: "null" },
    { key: "", value: "[]" },
    { value: "{}" },
  );
  await openTopic(page, workbench, "odd");
  await expect(column(page, "Key")).toHaveText([
    "NULL",
    /^Empty/,
    "null",
    "a from 1970-01-01 00:01:00.000",
    "Hexff fe",
    "1",
    "abcdefgh",
  ]);
  await expect(column(page, "Value")).toContainText([
    "{}",
    "[]",
    "null",
    "Tombstone",
    "Not JSON00 ff",
    "Empty",
    "9007199254740993",
  ]);
  await expect(column(page, "Headers").last()).toHaveText("from=shop");
  await expect(page.getByLabel("Key format").first()).toHaveAccessibleDescription("guess");

  await page.getByRole("grid").focus();
  await keys(page, "End", "Enter");
  await expect(drawer(page).getByRole("treeitem")).toHaveText(["id: 9007199254740993", 'tag: "<b>"']);
  await expect(drawer(page)).toContainText("61 62 63 64 65 66 67 68");
  await expect(drawer(page)).toContainText('0000  7b 22 69 64 22 3a 39 30  {"id":90');
  await audit(page);

  await page.getByLabel("Key format").first().selectOption("BIGINT");
  await expect(drawer(page)).toContainText("7017280452245743464");
  await page.reload();
  await expect(column(page, "Key").last()).toHaveText("7017280452245743464");
  await expect(page.getByLabel("Key format").first()).toHaveAccessibleDescription("chosen");
  await keys(page, "j", "j", "j", "j", "j");
  await page.getByRole("grid").press("Enter");
  await expect(drawer(page)).toContainText("Not JSON: the bytes are not UTF-8");
  await page.emulateMedia({ colorScheme: "dark" });
  await audit(page);
  await keys(page, "Escape");
  await expect(drawer(page)).toBeHidden();
});

test("a time that is shown, pasted in, lands on its record", async ({ page, workbench }) => {
  await createTopic(workbench, "late", 2);
  const clocksGoBack = Date.UTC(2026, 9, 25, 1);
  const seconds = [900, 5, 300, 2, 600, 7];
  await produce(
    workbench,
    "late",
    ...seconds.map((s, i) => ({ key: `k${i}`, partition: i % 2, time: clocksGoBack + s * 1001 })),
  );
  await openTopic(page, workbench, "late");
  const current = page.getByRole("row", { selected: true });
  for (const [zone, key, shown] of [
    ["Asia/Kolkata", "k2", "2026-10-25 06:35:00.300"],
    ["Europe/Berlin", "k3", "2026-10-25 02:00:02.002"],
  ] as const) {
    await page.getByTitle("Switch the time zone").click();
    await pickFirst(page, zone);
    await expect(page.getByRole("columnheader", { name: "Time" })).toContainText(zone);
    await expect(page.getByRole("row", { name: key })).toContainText(shown);
    await submit(page, "Seek", shown);
    await expect(current).toContainText(key);
    await expect(column(page, "Key")).toHaveCount(seconds.length);
  }
  await submit(page, "Seek", "yesterday");
  await expect(page.getByRole("alert")).toContainText("is not a time in Europe/Berlin");

  await openTopic(page, workbench, "late?partition=1&offset=2");
  await expect(drawer(page)).toContainText("k5");
  await expectOffsets(page, 2, 0);
});

test(
  "pages join both ways, and the tail is bounded, keeps still and resumes",
  failingRequests,
  async ({ page, workbench, context }) => {
    await workbench.execute(createNumbers);
    await addNumbers(workbench, 0, 999);
    await openTopic(page, workbench, "NUMBERS");
    await expect(page.getByLabel("Value format").first()).toHaveAccessibleDescription("declared");
    await expectOffsets(page, 999, 900);
    for (let oldest = 800; oldest >= 400; oldest -= 100) {
      await press(page, "Older");
      await expectOffsets(page, Math.min(999, oldest + 499), oldest);
    }
    await press(page, "Newer");
    await expectOffsets(page, 999, 500);
    await press(page, "Oldest");
    await expectOffsets(page, 99, 0);
    await page.getByLabel("Seek by").selectOption("Offset");
    await submit(page, "Seek", "250");
    await expectOffsets(page, 349, 150);
    await expect(page.getByRole("row", { selected: true })).toBeInViewport();

    await context.grantPermissions(["clipboard-read", "clipboard-write"]);
    await press(page, "Copy");
    await expect(page.locator(".toast")).toContainText("Copied 200 records");
    const copied = (await page.evaluate(() => navigator.clipboard.readText())).trim().split("\n");
    expect([copied.length, JSON.parse(copied[0] ?? "").value]).toEqual([200, { N: 349 }]);

    await press(page, "Newest");
    await expectOffsets(page, 999, 900);
    await keys(page, "t");
    await addNumbers(workbench, 1000, 1000);
    await expectOffsets(page, 1000, 900);
    await workbench.stop();
    await expect(page.locator(".record-trouble")).toContainText("The records cannot be read");
    await workbench.start();
    await addNumbers(workbench, 1001, 1001);
    await expectOffsets(page, 1001, 900);
    await page.locator(".record-scroller").evaluate((scroller) => scroller.scrollTo(0, 200));
    await expect(status(page)).toContainText("Tail waits");
    await addNumbers(workbench, 1002, 2999);
    await expect(page.locator(".topic-facts")).toContainText("3,000 records");
    await expectOffsets(page, 1001, 900);
    await page.locator(".record-scroller").evaluate((scroller) => scroller.scrollTo(0, 0));
    await expectOffsets(page, 2999, 2500);
    await press(page, "Older");
    await expectOffsets(page, 2899, 2400);
    await expect(page.getByRole("button", { name: "Tail" })).toHaveAttribute("aria-pressed", "false");
  },
);

test("a filter runs on the server, with progress and Stop", failingRequests, async ({ page, workbench }) => {
  await workbench.execute(createNumbers);
  await addNumbers(workbench, 0, 49_999);
  await openTopic(page, workbench, "NUMBERS");
  await expectOffsets(page, 49_999, 49_900);
  await submit(page, "Filter records", "m > 1");
  await expect(page.getByRole("alert")).toContainText("At character 1: the records have no column M");
  await press(page, "Older");
  await expectOffsets(page, 49_999, 49_800);
  await submit(page, "Filter records", "n BETWEEN 7 AND 9");
  await expectOffsets(page, 9, 7);
  await expect(status(page)).toHaveText("3 of 50,000 records match");
  await press(page, "Export");
  const csv = await downloaded(page, () => page.getByRole("menuitem", { name: "All that match as CSV" }).click());
  expect(csv.split("\n").map((line) => line.split(",")[1])).toEqual(["offset", "7", "8", "9", undefined]);

  await submit(page, "Filter records", "ARRAY_LENGTH(ARRAY_DISTINCT(GENERATE_SERIES(n, n + 50000))) = 0");
  await expect(page.getByRole("progressbar")).toBeVisible();
  await expect(status(page)).toHaveText(/^0 of [\d,]+ records? match/);
  await press(page, "Stop");
  await expect(status(page)).toContainText("Stopped");
  await expect(page.getByText("No record has matched so far.")).toBeVisible();
  await press(page, "Older");
  await expect(page.getByRole("progressbar")).toBeVisible();
  await keys(page, "Escape");
  await press(page, "Clear the filter");
  await expectOffsets(page, 49_999, 49_900);
});

test("a 5 MB value has a preview at once, the rest on demand, and a download", async ({ page, workbench }) => {
  const value = JSON.stringify({
    items: Array.from({ length: 100_000 }, (_, n) => ({ n, text: "x".repeat(30) })),
    last: 1,
  });
  await createTopic(workbench, "big");
  await produce(workbench, "big", { value });
  await openTopic(page, workbench, "big");
  await column(page, "Value").click();
  await expect(drawer(page)).toContainText('{"items":[{"n":0');
  await expect(drawer(page)).toContainText("First 96 of 5,");
  expect((await page.locator("main").innerText()).length).toBeLessThan(5000);
  await press(page, "Show more bytes");
  await expect(drawer(page)).toContainText("First 4,192 of");
  await page.getByRole("button", { name: "Show all 5" }).click();
  await page.getByRole("treeitem", { name: "items" }).click();
  await expect(page.getByRole("treeitem").last()).toHaveText("last: 1");
  await expect(page.getByRole("treeitem")).toHaveCount(103);
  expect((await downloaded(page, () => page.getByRole("link", { name: "Download the value" }).click())) === value).toBe(
    true,
  );
});
