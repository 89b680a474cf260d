import { audit, auditBothThemes } from "./audit";
import { cell, click, createClicks, expect, expectLive, expectRows, failingRequests, fence, press } from "./fixtures";
import { createSums, expectLines, expectState, makeLink, openScreen, panel, test, watchSums } from "./screen-fixtures";

const params = "---\nparams:\n  key: {default: a, options: [a, b]}\n  least: 0\n---";
const watchKey = `SELECT k, total FROM sums WHERE k = '\${key}' AND total > \${least} EMIT CHANGES;`;
const data = createClicks + createSums + click("a", 1) + click("b", 2) + click("secret", 3);

test(
  "a screen's link needs no token, outlasts a restart, and goes blank when revoked",
  failingRequests,
  async ({ page, browser, workbench }) => {
    await workbench.execute(data);
    workbench.write("logo.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>');
    await openScreen(page, workbench, params, "<!-- panel -->\n![Logo](logo.svg)\n", fence(watchKey));
    await page.getByRole("combobox", { name: "key" }).selectOption("b");
    await press(page, "View link");
    await page.getByLabel("It is for").fill("The lobby");
    await audit(page);
    const address = page.getByLabel("The link", { exact: true });
    await expect(address).toBeHidden();
    await press(page, "Make the link");
    await expect(page.getByText("It opens only on this computer")).toBeVisible();
    await expect(address).toHaveValue(/\/view\/\w{26}\?key=b$/);
    const link = await address.inputValue();

    const display = await (await browser.newContext()).newPage();
    const asked = new Set<string>();
    display.on("request", (request) => asked.add(new URL(request.url()).pathname.split("/")[1] ?? ""));
    await display.goto(link);
    await expectLines(panel(display, "SUMS"), "b 2");
    await expect(display.getByRole("img", { name: "Logo" })).toHaveJSProperty("naturalWidth", 9);
    await expect(display.getByRole("link")).toHaveCount(0);
    await expect(display.getByRole("button", { name: "Arrange" })).toHaveCount(0);
    expect([...asked].sort()).toEqual(["static", "view"]);
    expect(await display.context().cookies()).toEqual([]);
    for (const query of ["key=secret", "least=-1"]) {
      await display.goto(link.replace("key=b", query));
      await expect(display.locator(".panel").last()).toContainText("is not one of");
    }

    await display.goto(link);
    await expectLines(panel(display, "SUMS"), "b 2");
    await workbench.stop();
    await expectState(panel(display, "SUMS"), "Reconnecting");
    await workbench.start();
    await workbench.execute(click("b", 5));
    await expectLines(panel(display, "SUMS"), "b 7");

    await page.goto(workbench.url("/connections/embedded/screens"));
    await press(page.getByRole("row", { name: "The lobby" }), "Revoke");
    await press(page.getByRole("dialog"), "Revoke");
    await expect(display.getByRole("alert")).toContainText("This link has been revoked");
    await expect(display.locator(".panel")).toHaveCount(0);
    await expect.poll(() => workbench.pushQueries()).toEqual([]);
    await display.context().close();
  },
);

test("a link that expires says so across the screen", failingRequests, async ({ page, workbench }) => {
  await workbench.execute(data);
  workbench.write("wall.md", fence(watchSums));
  await page.goto(await makeLink(workbench, { lasts: "6s" }));
  await expect(page.getByRole("alert")).toHaveText("This link no longer worksThis link has expired.");
  await expect(page.getByRole("alert")).toBeInViewport({ ratio: 1 });
  await auditBothThemes(page);
  await page.reload();
  await expect(page.getByText("This link has expired.")).toBeVisible();
});

test("a runbook is read and run, and only its SELECTs are", failingRequests, async ({ page, workbench }) => {
  await workbench.execute(data);
  const pull = "SELECT total FROM sums WHERE k = 'a';";
  const parts = [
    params,
    "# When it breaks\n",
    fence("DROP TABLE sums;"),
    fence(`${click("a", 100)}\n${pull}`),
    fence(watchKey),
  ];
  workbench.write("wall.md", parts.join("\n"));
  await page.goto(await makeLink(workbench, { kind: "runbook" }));
  await expect(cell(page, 0)).toContainText("Only a SELECT can be run from here");
  await expect(cell(page, 0).getByRole("button")).toHaveCount(0);
  expect(await workbench.pushQueries()).toEqual([]);

  await press(page, "Run all");
  await expectRows(cell(page, 1), [["1"]]);
  await expectRows(cell(page, 2), [["a", "1"]]);
  await expectLive(cell(page, 2));
  await auditBothThemes(page);
  await workbench.execute(click("a", 4));
  await expectRows(cell(page, 2), [["a", "5"]]);
  await press(cell(page, 1), "Run");
  await expectRows(cell(page, 1), [["5"]]);

  await page.getByRole("combobox", { name: "key" }).selectOption("b");
  await expectRows(cell(page, 2), [["b", "2"]]);
  await workbench.execute(click("b", -2));
  await expectRows(cell(page, 2), []);
  await press(page, "Stop all");
  await expect.poll(() => workbench.pushQueries()).toEqual([]);

  await press(cell(page, 2), "Run");
  await expectLive(cell(page, 2));
  await workbench.stop();
  await expect(cell(page, 2).locator(".state")).toHaveText("LOST");
  await expect(page.getByRole("button", { name: "Run all" })).toBeDisabled();
});
