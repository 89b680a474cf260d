import type { Page } from "@playwright/test";
import { audit, auditBothThemes } from "./audit";
import { append, cell, createClicks, expect, expectRows, fence, keys, open, press } from "./fixtures";
import { recorded, test } from "./replay";
import type { Workbench } from "./workbench";

async function visit(page: Page, workbench: Workbench): Promise<void> {
  await page.goto(workbench.printed.href);
  await page.getByRole("link", { name: "Functions", exact: true }).click();
  await expect(page.getByRole("link", { name: "ABS", exact: true })).toBeVisible();
}

async function find(page: Page, words: string): Promise<void> {
  await expect(page.getByRole("searchbox")).toBeVisible();
  await expect(page.locator("[data-row] a").first()).toBeVisible();
  await page.keyboard.press("/");
  await page.keyboard.type(words);
  await page.keyboard.press("Enter");
}

const example = (page: Page, number = 1) => page.getByRole("group", { name: `Example ${number}` });

test("a function is found by what it does, and its examples run after one yes", async ({ page, workbench }) => {
  await visit(page, workbench);
  await audit(page);
  await find(page, "distance earth");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("GEO_DISTANCE");
  await expect(example(page)).toContainText("Gives 305");

  await press(example(page), "Run");
  await expect(page.getByRole("dialog")).toContainText("CREATE STREAM FUNCTION_EXAMPLES");
  await keys(page, "Escape");
  expect(JSON.stringify(await workbench.execute("SHOW TOPICS;"))).not.toContain("function_examples");
  await press(example(page), "Run");
  await press(page.getByRole("dialog"), "Create it and run");
  await expectRows(example(page), [["305"]]);
  await append(example(page), " SELECT nothing FROM function_examples;");
  await expect(example(page).locator(".finding-error")).toHaveText(["nothing"]); // The new stream is known.
  await example(page).getByRole("button", { name: "Run" }).focus();
  await auditBothThemes(page);

  await find(page, "sum");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("SUM");
  await example(page).getByRole("textbox").press("Shift+Enter");
  await expectRows(example(page), [["3"]]);
  await keys(page, "ControlOrMeta+a", "Delete");
  await page.keyboard.insertText("SELECT EXPLODE(ARRAY[N, 7]) FROM function_examples EMIT CHANGES LIMIT 2;");
  await expect(example(page).getByText("Gives")).toBeHidden();
  await keys(page, "Escape", "Escape", "Enter");
  await expectRows(example(page), [["7"], ["1"]]);
});

test("completion links to the reference, whose example goes into a notebook whole", async ({ page, workbench }) => {
  await workbench.execute(createClicks);
  await open(page, workbench, fence("SELECT k FROM clicks WHERE "));
  await append(cell(page, 0), "initc");
  const opened = page.context().waitForEvent("page");
  await page.getByRole("link", { name: "Open in Functions" }).click();
  const tab = await opened;
  await expect(tab.getByRole("heading", { level: 1 })).toHaveText("INITCAP");

  await press(example(tab), "Add to a notebook");
  await keys(tab, "Enter");
  await press(tab, "Run all");
  await expectRows(cell(tab, 1), [["Jean-luc Picard"]]);
});

test("a read-only workbench shows results, and offers no write", async ({ page, launch }) => {
  await visit(page, await launch("--read-only"));
  await find(page, "explode");
  await expect(example(page)).toContainText("Gives 2 rows: 1, 2");
  await press(example(page), "Run");
  await expect(page.locator(".toast")).toContainText("a read-only workbench cannot create");
  await expect(page.getByRole("button", { name: "Add to a notebook" })).toHaveCount(0);
});

test("a server's own function is listed and described", async ({ page, replaying }) => {
  const real = recorded("catalog/functions");
  const scripts: Record<string, string> = {
    "SHOW FUNCTIONS;\nSHOW STREAMS;": "SHOW FUNCTIONS;",
    "DESCRIBE FUNCTION GLUE;": "DESCRIBE FUNCTION CONCAT;",
  };
  const workbench = await replaying((sql) => {
    const reply = real(scripts[sql] ?? sql);
    return reply && { ...reply, chunks: [reply.chunks.join("").replaceAll('"CONCAT"', '"GLUE"')] };
  });
  await visit(page, workbench);
  await find(page, "server's own arbitrary");
  await expect(page.getByRole("region", { name: "Signature" })).toContainText("GLUE(inputs VARCHAR|BYTES…)");
  await expect(page.getByRole("region", { name: "Signature" })).toContainText("The varchar fields to concatenate");
  await expect(example(page)).toContainText("SELECT GLUE('text')");

  await page.goto(page.url().replace("GLUE", "concat"));
  await expect(page.getByText("This connection has no function CONCAT")).toBeVisible();
});
