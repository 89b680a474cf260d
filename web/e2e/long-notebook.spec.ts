import { cell, click, createClicks, expect, expectLive, expectRows, fence, open, press, test } from "./fixtures";

const queries = (word: string) =>
  Array.from({ length: 60 }, (_, i) =>
    fence(`SELECT k, n\n\tFROM clicks -- ${word} ${i}.${" A long line wraps.".repeat(12)}\nEMIT CHANGES;`),
  );

test("a distant cell shows its text, follows the file, and gets its editor in the same room", async ({
  page,
  workbench,
}) => {
  await open(page, workbench, ...queries("first"));
  const last = cell(page, 59);
  await expect(last).toContainText("first 59.");
  workbench.write("test.md", queries("later").join("\n"));
  await expect(last).toContainText("later 59.");
  await expect(last.getByRole("textbox")).toHaveCount(0);
  const height = (await last.boundingBox())?.height;

  await last.scrollIntoViewIfNeeded();
  await expect(last.getByRole("textbox")).toContainText("later 59.");
  expect((await last.boundingBox())?.height).toBe(height);
  await last.getByRole("textbox").press("ControlOrMeta+End");
  await page.keyboard.insertText(" -- typed");
  await expect.poll(() => workbench.read("test.md")).toMatch(/later 59\..*\nEMIT CHANGES; -- typed/);
});

test("a new row restyles its result, and not the notebook", async ({ browser, page, workbench }) => {
  await workbench.execute(createClicks);
  await open(page, workbench, ...queries("cell"));
  await press(cell(page, 0), "Run");
  await expectLive(cell(page, 0));
  await workbench.execute(click("a", 1));
  await expectRows(cell(page, 0), [["a", "1"]]);

  await browser.startTracing(page, { categories: ["devtools.timeline"] });
  await workbench.execute(click("b", 2));
  await cell(page, 0).getByText("2 total").waitFor();
  const events: { name: string; args: { elementCount?: number } }[] = JSON.parse(
    String(await browser.stopTracing()),
  ).traceEvents;
  const restyled = events.flatMap(({ name, args }) => (name === "UpdateLayoutTree" ? (args.elementCount ?? []) : []));
  expect(Math.max(...restyled)).toBeGreaterThan(0);
  expect(Math.max(...restyled)).toBeLessThan(500); // The page has thousands.
});
