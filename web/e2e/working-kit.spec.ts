import { audit } from "./audit";
import {
  append,
  cell,
  command,
  createClicks,
  expect,
  expectRows,
  failingRequests,
  fence,
  open,
  press,
  test,
} from "./fixtures";

const shout = 'def shout(text):\n  "Says it louder."\n  return text.upper() + "!"\nscalar(shout, ["STRING"], "STRING")';

test("a local function is offered, explained and run, and a broken file is named", async ({ page, workbench }) => {
  await workbench.execute(`${createClicks} INSERT INTO clicks (k, t) VALUES ('a', 'hi');`);
  await open(page, workbench, fence("SELECT shout(t) FROM clicks WHERE "));
  workbench.write("functions/shout.star", shout);
  workbench.write("functions/whisper.star", "def whisper(text):\n  return txet");
  const listed = page.waitForResponse(/catalog/);
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await listed;

  await append(cell(page, 0), "shou");
  await expect(page.getByRole("option", { name: /SHOUT/ })).toContainText("local");
  await expect(page.getByText("Says it louder.")).toBeVisible();
  await page.keyboard.type("t(k) = 'A!';");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expectRows(cell(page, 0), [["HI!"]]);

  await page.goto(workbench.url("/connections/embedded/functions"));
  await page.locator(".list-bar").getByRole("link", { name: "SHOUT" }).click();
  await expect(page.locator(".banners")).toContainText("functions/whisper.star:2:10: undefined: txet");
  await expect(page.locator("main .about")).toContainText("Local");
  await expect(page.locator("main")).toContainText("functions/shout.star");
  workbench.write("functions/shout.star", shout.replace("louder", "again"));
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await expect(page.locator("main")).toContainText("Says it again.");
});

test("a notebook's DDL is saved as the next migration, once", failingRequests, async ({ page, workbench }) => {
  const derived = (k: string) => `CREATE STREAM picked AS SELECT * FROM clicks WHERE k = ${k};`;
  const cells = [fence(createClicks), fence(derived("$" + "{k}")), fence("DROP STREAM picked;", "run=manual")];
  await open(page, workbench, "---\nparams:\n  k: a\n---", ...cells);
  await press(page, "Share");
  await page.getByRole("menuitem", { name: "Save as the next migration" }).click();
  await expect(page.getByRole("dialog")).toContainText(derived("'a'"));
  await audit(page);
  await page.keyboard.type("Add clicks\n");
  await expect(page.locator(".toast")).toHaveText("Saved migrations/V000001__Add_clicks.sql");
  expect(workbench.read("migrations/V000001__Add_clicks.sql")).toBe(`${createClicks}\n\n${derived("'a'")}\n`);

  await command(page, "next migration");
  await expect(page.locator(".toast")).toContainText("earlier migrations have all");
});
