import type { Page } from "@playwright/test";
import { auditBothThemes } from "./audit";
import { append, cell, expect, expectRows, failingRequests, fence, open, test } from "./fixtures";

const createUsers = `CREATE TABLE users (userid STRING PRIMARY KEY, regionid STRING, registertime BIGINT)
  WITH (KAFKA_TOPIC='site.users', VALUE_FORMAT='JSON', PARTITIONS=1);`;

const list = (page: Page) => page.getByRole("listbox", { name: "Completions" });
const chosen = (page: Page) => list(page).getByRole("option", { selected: true });
const editor = (page: Page, which = 0) => cell(page, which).getByRole("textbox");
const lines = (page: Page, which = 0) => editor(page, which).locator(".cm-line");

/** Types the start of a name, waits until the list has chosen it, and takes it with Tab. */
async function take(page: Page, typed: string, label: string): Promise<void> {
  await page.keyboard.type(typed);
  await expect(chosen(page).locator(".cm-completionLabel")).toHaveText(label);
  await page.keyboard.press("Tab");
}

test("completed names are quoted part by part, and the query gives their values", async ({ page, workbench }) => {
  await workbench.execute(`
    CREATE STREAM raw (text STRING) WITH (KAFKA_TOPIC='odd', VALUE_FORMAT='KAFKA', PARTITIONS=1);
    INSERT INTO raw VALUES ('{"group":{"size":1},"user-id":2}');`);
  const create = "CREATE STREAM odd (`group` STRUCT<`size` INT>, `user-id` INT) WITH (";
  await open(page, workbench, fence(create), fence("SELECT  FROM odd o;"));

  await append(cell(page, 0), "");
  await take(page, "KAF", "KAFKA_TOPIC");
  await take(page, "'o", "odd");
  await take(page, ", value_f", "VALUE_FORMAT");
  await take(page, "js", "JSON");
  await page.keyboard.type(");");
  await expect(editor(page)).toHaveText(`${create}KAFKA_TOPIC='odd', value_format='JSON');`);

  // The stream does not exist yet: its names come from the cell above.
  await editor(page, 1).press("ControlOrMeta+Home");
  for (const _ of "SELECT ") await page.keyboard.press("ArrowRight");
  await take(page, "o.gr", "group");
  await take(page, "->", "size");
  await take(page, ", `user-", "user-id");
  await expect(editor(page, 1)).toHaveText("SELECT o.`group`->`size`, `user-id` FROM odd o;");

  await page.getByRole("button", { name: "Run all" }).click();
  await expectRows(cell(page, 1), [["1", "2"]]);
});

test("the list helps, and never takes a key that was meant for the text or the notebook", async ({
  page,
  workbench,
}) => {
  await workbench.execute(createUsers);
  await open(page, workbench, "---\nparams:\n  region: {default: north}\n---", fence("SELECT userid FROM users"));

  await append(cell(page, 0), " l");
  await expect(chosen(page)).toContainText("LEFT JOIN");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Tab");
  await expect(lines(page)).toHaveText(["SELECT userid FROM users l", /^ {2}$/]);
  await page.keyboard.press("Shift+Tab");

  await page.keyboard.type("WHERE reg");
  await expect(list(page).getByRole("option").first()).toHaveText("REGIONIDLSTRING");
  await expect(chosen(page).locator(".cm-completionMatchedText")).toHaveText("REG");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  await expect(page.locator(".pane")).toContainText("REGEXP_EXTRACT(");
  await expect(page.locator(".pane .example")).toContainText("gives");
  await auditBothThemes(page);
  await page.locator(".pane").click({ trial: true }); // It lies outside the cell's frame, and is not clipped.

  await page.keyboard.press("Enter");
  await expect(page.getByRole("tooltip").locator("mark")).toHaveText("pattern VARCHAR");
  await page.keyboard.type("'reg', ");
  await expect(page.getByRole("tooltip").locator("mark")).toHaveText("input VARCHAR");
  await page.keyboard.type("regio");
  await page.keyboard.press("Tab"); // With no wait for the list.
  await expect(lines(page).last()).toHaveText("WHERE regexp_extract('reg', regionid");
  await take(page, ") = '$" + "{", "$" + "{region}");
  await expect(page.getByRole("tooltip")).toBeHidden();

  await page.keyboard.type("' ");
  await page.keyboard.press("Control+Space");
  await expect(chosen(page)).toHaveText("AND");
  await page.keyboard.press("Escape");
  await expect(list(page)).toBeHidden();
  await expect(editor(page)).toBeFocused();
  await page.keyboard.press("Control+Space");
  await expect(list(page)).toBeVisible();
  await page.keyboard.type("em");
  await page.keyboard.press("Enter");
  await expect(lines(page).last()).toHaveText(/' emit changes$/);

  const answered = page.waitForResponse((response) => response.request().postData()?.includes("-- reg") ?? false);
  await page.keyboard.type(" -- reg");
  await (await answered).finished();
  await page.keyboard.press("Escape");
  await expect(editor(page)).not.toBeFocused();
});

test("names and calls are explained to the pointer and to the keyboard", async ({ page, workbench }) => {
  await workbench.execute(createUsers);
  await open(
    page,
    workbench,
    fence("SELECT key, s->from, CAST(1 AS INT) FROM users WHERE\n  regionid = LPAD(userid, 3"),
  );
  await expect(editor(page).locator(".syn-keyword")).toHaveText(["SELECT", "CAST", "AS", "FROM", "WHERE"]);
  const tooltip = page.getByRole("tooltip");

  await editor(page).getByText("LPAD").hover();
  await expect(tooltip).toContainText("LPAD(");

  await page.mouse.move(0, 0);
  await append(cell(page, 0), "");
  await page.keyboard.press("Shift+Tab");
  await expect(tooltip.locator("mark").first()).toContainText("INT");
  await page.keyboard.press("Escape");
  await expect(tooltip).toBeHidden();

  await page.keyboard.press("Home");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ControlOrMeta+i");
  await expect(tooltip).toHaveText("REGIONID STRINGA column of the table USERS.");
  await page.keyboard.press("Shift+Tab");
  await expect(lines(page).last()).toHaveText(/^regionid/);

  await page.keyboard.press("ControlOrMeta+Home");
  await page.keyboard.press("End");
  for (const _ of "s WHERE") await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("ControlOrMeta+i");
  await expect(tooltip).toContainText("site.users");
  await expect(tooltip.getByRole("listitem").first()).toHaveText("USERIDSTRING KEY");
  await auditBothThemes(page);
});

test("typing goes on as ever while the workbench is down", failingRequests, async ({ page, workbench }) => {
  await open(page, workbench, fence("SELECT"));
  await workbench.stop();
  const failed = page.waitForEvent("requestfailed", (request) => request.url().endsWith("/complete"));
  await append(cell(page, 0), " ab");
  await failed;
  await page.keyboard.type("s(1)\nFROM s;");
  await expect(lines(page)).toHaveText(["SELECT abs(1)", "FROM s;"]);
});
