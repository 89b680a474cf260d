import type { Locator, Page } from "@playwright/test";
import { auditBothThemes } from "./audit";
import {
  append,
  cell,
  createClicks,
  expect,
  failingRequests,
  fence,
  hold,
  open,
  press,
  retype,
  test,
} from "./fixtures";

const errors = (within: Locator) => within.locator(".finding-error");
const card = (page: Page) => page.locator(".advice");

function expectText(inCell: Locator, text: string): Promise<void> {
  return expect(inCell.locator(".cm-line")).toHaveText(text.split("\n"));
}

function nextFindings(page: Page): Promise<unknown> {
  return page.waitForResponse(/\/findings$/).then((response) => response.finished());
}

test("an old tutorial's slips are underlined, and mended one by one or all at once", async ({ page, workbench }) => {
  const old = `-- 🙂 by text\nSELECT UPPER(t), COUNT(*) FROM clicks WHERE n == \${least} GROUP BY t;`;
  await open(page, workbench, "---\nparams:\n  least: {default: 7}\n---", fence(createClicks), fence(old));
  const query = cell(page, 1);
  await expect(errors(query)).toHaveText(["UPPER", "==", "GROUP BY"]);
  await expect(errors(cell(page, 0))).toHaveCount(0);

  await errors(query).nth(1).hover();
  await expect(card(page)).toContainText("KSQL compares with one =");
  await press(card(page), "Write =");
  await expectText(query, old.replace("==", "="));
  await expect(card(page)).toHaveCount(0);

  await page.keyboard.press("ControlOrMeta+Home");
  await page.keyboard.press("ControlOrMeta+.");
  await expectText(query, old.replace("==", "=").replace("UPPER", "UCASE"));
  await page.keyboard.press("ControlOrMeta+z");
  await page.keyboard.press("ControlOrMeta+z");
  await expectText(query, old);

  await page.keyboard.press("ControlOrMeta+Shift+Period");
  await expectText(
    query,
    `-- 🙂 by text\nSELECT UCASE(t), COUNT(*) FROM clicks WHERE n = \${least} GROUP BY t EMIT CHANGES;`,
  );
  await expect(page.locator(".toast")).toHaveText("Made 3 safe changes.");
  await expect(errors(query)).toHaveCount(0);
  await page.keyboard.press("ControlOrMeta+z");
  await expectText(query, old);
});

test("a choice is shown before it is made, and a note changes nothing", async ({ page, workbench }) => {
  await workbench.execute(createClicks);
  const declare = "CREATE STREAM s (id STRING, n INT) WITH (KAFKA_TOPIC='clicks', VALUE_FORMAT='JSON', KEY='id');";
  await open(page, workbench, fence(declare), fence("SELECT n / 2 FROM clicks EMIT CHANGES;"));
  const editor = cell(page, 0).getByRole("textbox");
  await editor.press("ControlOrMeta+.");
  await expect(card(page).getByRole("button", { name: "Mark id as KEY" })).toBeFocused();
  await expect(card(page)).toContainText("Assumes that each record's key is its id");
  await page.keyboard.press("ControlOrMeta+.");
  await auditBothThemes(page);
  await page.keyboard.press("Escape");
  await expect(card(page)).toHaveCount(0);
  await expect(editor).toBeFocused();
  await expectText(cell(page, 0), declare);

  await page.keyboard.press("ControlOrMeta+.");
  await expect(card(page)).toBeVisible();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expectText(cell(page, 0), declare.replace(", KEY='id'", ""));
  await expect(editor).toBeFocused();

  const divides = cell(page, 1);
  await expect(divides.locator(".finding-note")).toHaveText("n / 2");
  await divides.getByRole("textbox").press("ControlOrMeta+Shift+Period");
  await expect(page.locator(".toast")).toHaveText("Nothing here has a safe fix.");
  await page.keyboard.press("F8");
  await expect(card(page)).toContainText("This division drops its remainder");
  await page.keyboard.press("Escape");
  await expect(card(page)).toHaveCount(0);
  await expect(divides.getByRole("textbox")).toBeFocused();
});

test("what is being typed is left alone, and findings follow the cells above", async ({ page, workbench }) => {
  await open(page, workbench, fence(createClicks), fence(""));
  const query = cell(page, 1);
  await append(query, "SELECT nope FROM clicks WHERE n > ");
  await expect(errors(query)).toHaveCount(0);
  await nextFindings(page);
  await expect(errors(query)).toHaveCount(0);
  await page.keyboard.type("1 ");
  await expect(errors(query)).toHaveText(["nope"]);
  await page.keyboard.type("AND ");
  await cell(page, 0).getByRole("textbox").focus();
  await expect(errors(query)).toHaveText(["AND"]);

  await retype(query, "SELECT nope FROM clicks EMIT CHANGES");
  await cell(page, 0).getByRole("textbox").focus();
  await expect(errors(query)).toHaveText(["nope"]);
  await retype(cell(page, 0), createClicks.replace("t STRING", "nope STRING"));
  await expect(errors(query)).toHaveCount(0);
});

test("Format lays a cell out in one step, and says what it passed over", async ({ page, workbench }) => {
  const text = "select k,n from clicks -- all\nwhere n>1 emit changes;\nselect  1  from;";
  await open(page, workbench, fence(text));
  await cell(page, 0).getByRole("textbox").press("Shift+Alt+F");
  await expectText(cell(page, 0), "SELECT k, n\nFROM clicks -- all\nWHERE n > 1\nEMIT CHANGES;\nselect  1  from;");
  await expect(page.locator(".toast")).toHaveText("Format passed over 1 statement with a syntax error.");
  await page.keyboard.press("ControlOrMeta+z");
  await expectText(cell(page, 0), text);
});

test(
  "only editors in view ask, a late answer is dropped, and a lost server is quiet",
  failingRequests,
  async ({ page, workbench }) => {
    const asked = new Set<string>();
    page.on("request", (request) => request.url().endsWith("/findings") && asked.add(request.postDataJSON().text));
    await open(page, workbench, ...Array.from({ length: 60 }, (_, i) => fence(`DESCRIBE EXTENDED s${i};`)));
    await expect(errors(cell(page, 0))).toHaveText(["EXTENDED s0", "s0"]);
    expect(asked.size).toBeLessThan(15);
    const last = cell(page, 59);
    await last.scrollIntoViewIfNeeded();
    await expect(errors(last)).toHaveText(["EXTENDED s59", "s59"]);

    const release = await hold(page, /\/findings$/, "POST");
    await last.getByRole("textbox").press("ControlOrMeta+.");
    await retype(last, "SHOW STREAMS; DESCRIBE nothing;");
    release();
    await expect(errors(last)).toHaveText(["nothing"]);
    await expectText(last, "SHOW STREAMS; DESCRIBE nothing;");

    await workbench.stop("SIGKILL");
    await append(last, " ");
    await expect(errors(last)).toHaveCount(0);
    await expect(page.locator(".toast")).toBeEmpty();
  },
);

test("an underline does not keep a statement from a server, whose answer is put in its place", async ({
  page,
  launch,
}) => {
  const server = await launch();
  await server.execute(createClicks);
  const workbench = await launch("--ksqldb", `http://anyone:${server.token}@${server.printed.host}`);
  const union = "SHOW STREAMS;\nINSERT INTO clicks SELECT * FROM clicks UNION ALL SELECT * FROM clicks;";
  await open(page, workbench, fence(union));
  await expect(errors(cell(page, 0))).toHaveText(["UNION ALL"]);
  await press(page, "Run all");
  await press(page.getByRole("dialog"), "Run");
  await expect(cell(page, 0).getByRole("alert")).toContainText("expected ';', but found ALL", { ignoreCase: true });
  await expect(cell(page, 0).getByRole("alert")).toContainText("Line 2, column 47");
  await expect(cell(page, 0).locator(".wrong")).toHaveText("ALL");
});
