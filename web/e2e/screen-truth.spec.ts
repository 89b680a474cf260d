import type { Page } from "@playwright/test";
import { auditBothThemes } from "./audit";
import { click, createClicks, expect, failingRequests, fence, watchClicks } from "./fixtures";
import { createSums, expectLines, expectState, onCluster, openScreen, panel, test, watchSums } from "./screen-fixtures";

const wall = [
  fence(watchSums, "title=Table"),
  fence(watchClicks, "title=Feed"),
  fence("SELECT k, COUNT(*) AS n FROM clicks GROUP BY k EMIT CHANGES;", "title=Count"),
].join("\n");
const gapLine = "Gap from T to T: rows may be missing";

async function untilListening(page: Page): Promise<void> {
  for (const title of ["Feed", "Count"]) await expectState(panel(page, title), /Quiet|Live/);
}

for (const what of ["source", "workbench"]) {
  test(
    `after the ${what} comes back, a table is exact and a feed shows its gap`,
    failingRequests,
    async ({ page, launch }) => {
      const source = await launch();
      const workbench = await launch(...onCluster(source));
      await source.execute(createClicks + createSums + click("gone", 1));
      await openScreen(page, workbench, wall);
      await untilListening(page);
      await source.execute(click("a", 1));
      await expectLines(panel(page, "Feed"), "T a 1");
      await expectLines(panel(page, "Count"), "a 1");
      await expectLines(panel(page, "Table"), "a 1", "gone 1");
      await expectState(panel(page, "Table"), "Live"); // Only rows that were the present ones can have a gap.

      const stopped = what === "source" ? source : workbench;
      await stopped.stop("SIGKILL");
      for (const title of ["Table", "Feed", "Count"]) {
        await expectState(panel(page, title), /Reconnecting · \d+ s/);
        await expect(panel(page, title)).toContainText(/As of \d\d:\d\d:\d\d\./);
        await expect(panel(page, title)).toHaveCSS("border-top-style", "dashed");
      }
      await expect(page).toHaveTitle("Disconnected · wall.md");
      await expectLines(panel(page, "Table"), "a 1", "gone 1");
      await auditBothThemes(page);

      // The queries from now must not be back before these are written.
      if (what === "source") workbench.signal("SIGSTOP");
      if (what === "source") await source.start();
      await source.execute(click("a", 2) + click("gone", -1) + click("missed", 4));
      if (what === "source") workbench.signal("SIGCONT");
      else await workbench.start();

      await expectLines(panel(page, "Table"), "a 3", "missed 4");
      await expect(panel(page, "Table")).toContainText("Caught up after a gap of");
      await untilListening(page);
      await source.execute(click("a", 8));
      await expectLines(panel(page, "Feed"), "T a 8", gapLine, "T a 1");
      await expectLines(panel(page, "Count"), "a 1");
      await expect(panel(page, "Count")).toContainText(/Counting since \d\d:\d\d:\d\d\.\s*Gap from/);
      await expect(page).toHaveTitle("wall.md");
    },
  );
}

test(
  "a network that loses everything is noticed, and nothing is missed or repeated",
  failingRequests,
  async ({ page, context, workbench, networkTo }) => {
    await workbench.execute(createClicks + createSums);
    await openScreen(await context.newPage(), workbench, wall); // It keeps the queries running.
    const network = await networkTo(workbench);
    await page.goto(`http://${network.host}/screens/wall.md?token=${workbench.token}`);
    await untilListening(page);
    await workbench.execute(click("a", 1));
    await expectLines(panel(page, "Feed"), "T a 1");

    network.fault = "black hole";
    await workbench.execute(click("a", 2));
    await expectState(panel(page, "Feed"), "Reconnecting");
    await expectLines(panel(page, "Feed"), "T a 1");
    network.fault = undefined;
    network.cut();
    await expectLines(panel(page, "Feed"), "T a 2", "T a 1");
    await expectLines(panel(page, "Count"), "a 2");
  },
);

test("keep-alives hold the socket, and a query that a proxy cuts is opened again", async ({
  page,
  launch,
  networkTo,
}) => {
  const source = await launch();
  const far = await networkTo(source);
  far.idleMs = 8000;
  const workbench = await launch("--ksqldb", `http://anyone:${source.token}@${far.host}`);
  const near = await networkTo(workbench);
  near.idleMs = 5000;
  await source.execute(createClicks);
  workbench.write("wall.md", fence(watchClicks, "title=Feed"));
  await page.goto(`http://${near.host}/screens/wall.md?token=${workbench.token}`);
  await expectState(panel(page, "Feed"), "Quiet");
  far.idleMs = 0;

  await expect(panel(page, "Feed")).toContainText("Gap from");
  await expectState(panel(page, "Feed"), /Quiet · ([89]|\d\d) s/); // So an alert for no data is not put off.
  await source.execute(click("a", 1));
  await expectLines(panel(page, "Feed"), "T a 1");
  expect(near.upgrades).toBe(1);

  for (const line of [gapLine, gapLine.replace("Gap", "Gaps")]) {
    far.cut();
    await expectLines(panel(page, "Feed"), line, "T a 1");
  }
});

for (const fault of ["strip", "buffer"] as const) {
  test(`a proxy that would ${fault} the socket is named`, failingRequests, async ({ page, workbench, networkTo }) => {
    await workbench.execute(createClicks);
    workbench.write("wall.md", fence(watchClicks));
    const proxy = await networkTo(workbench);
    proxy.fault = fault;
    await page.goto(`http://${proxy.host}/screens/wall.md?token=${workbench.token}`);
    await expect(page.getByRole("alert").filter({ hasText: "A proxy is blocking live updates" })).toBeVisible();
    expect(proxy.upgrades).toBeLessThan(5);
    proxy.fault = undefined;
    await expectState(panel(page, "CLICKS"), "Quiet");
    await expect(page.getByText("A proxy is blocking")).toHaveCount(0);
  });
}

test("behind is not quiet, and a hidden tab keeps its title and catches up", async ({ page, workbench }) => {
  const [created] = await workbench.execute(`${createClicks}${createSums}${click("a", 1)}`).then((all) => all.slice(1));
  const id = (created as { commandStatus: { queryId: string } }).commandStatus.queryId;
  await openScreen(page, workbench, fence(watchSums, 'title=Table alert=">5"'));
  await expectLines(panel(page, "Table"), "a 1");
  await workbench.execute(`PAUSE ${id};${click("a", 9)}`);
  await expectState(panel(page, "Table"), "Behind");
  await expect(panel(page, "Table")).toContainText("A query that feeds it is paused.");

  const hide = (hidden: boolean) =>
    page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, hidden);
  await hide(true);
  await workbench.execute(`RESUME ${id};`);
  await expect(page).toHaveTitle("⚠ Alert: Table · wall.md");
  await expectLines(panel(page, "Table"), "a 1");
  await hide(false);
  await expectLines(panel(page, "Table"), "a 10");
  await expectState(panel(page, "Table"), "Live");
});

test("ten tabs are one query, which a page lists, and it ends after the last", async ({ page, context, launch }) => {
  const workbench = await launch("--base-path", "/tools/ksql");
  await workbench.execute(createClicks);
  const tabs = await Promise.all(Array.from({ length: 10 }, () => context.newPage()));
  for (const [i, tab] of tabs.entries()) {
    if (i === 0) await openScreen(tab, workbench, fence(watchClicks));
    else await tab.goto(workbench.url("/screens/wall.md"));
    await expectState(panel(tab, "CLICKS"), /Quiet|Live/);
    if (i === 4) await workbench.execute(click("early", 1));
  }
  await workbench.execute(click("late", 2));
  for (const tab of tabs) await expectLines(panel(tab, "CLICKS"), "T late 2", "T early 1");
  expect(await workbench.pushQueries()).toHaveLength(1);

  await page.goto(workbench.url("/"));
  await page.locator("ksql-health").getByText("healthy").waitFor();
  await page.keyboard.type("gw");
  const listed = page.getByRole("region", { name: "Live queries" });
  await expect(listed.getByRole("cell")).toHaveText([
    watchClicks,
    "Running",
    "wall.md",
    "10",
    /^[\d.]+$/,
    "2",
    /^transient_/,
  ]);
  await auditBothThemes(page);
  await Promise.all(tabs.map((tab) => tab.close()));
  await expect(listed).toContainText("Nobody is watching a screen.");
  await expect.poll(() => workbench.pushQueries()).toEqual([]);
});
