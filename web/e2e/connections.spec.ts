import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import {
  cell,
  choose,
  click,
  createClicks,
  expect,
  expectLive,
  expectRows,
  failingRequests,
  fence,
  open,
  press,
  test,
  watchClicks,
} from "./fixtures";

test("--ksqldb runs the page on a server, and asks before the first write", async ({ page, launch }) => {
  const server = await launch();
  const workbench = await launch("--ksqldb", `http://anyone:${server.token}@${server.printed.host}`);
  await page.goto(workbench.printed.href);
  await expect(page.locator("ksql-health")).toContainText("healthy");
  await expect(page.getByRole("button", { name: "Reset engine data" })).toHaveCount(0);
  expect(await page.content()).not.toContain(server.token);

  await open(page, workbench, fence(createClicks), fence(watchClicks));
  await press(page, "Run all");
  await press(page.getByRole("dialog"), "Run");
  await expectLive(cell(page, 1));
  await server.execute(click("a", 1));
  await expectRows(cell(page, 1), [["a", "1"]]);
  await expect(page.locator("ksql-catalog")).toContainText("CLICKS");

  await server.stop("SIGKILL");
  await expect(cell(page, 1).getByRole("alert")).toContainText("lost");
  await expect(cell(page, 1).locator(".state")).not.toHaveText("LIVE");
});

test(
  "a server that is not there is named once on each page, and by a cell that is run",
  failingRequests,
  async ({ page, launch }) => {
    const listener = createServer().listen(0, "127.0.0.1");
    await once(listener, "listening");
    const address = `127.0.0.1:${(listener.address() as AddressInfo).port}`;
    await once(listener.close(), "close");

    const workbench = await launch("--ksqldb", `http://${address}`);
    const mentions = page.getByText(address).filter({ visible: true });
    await open(page, workbench, fence("SHOW STREAMS;"));
    await expect(page.locator("ksql-health")).toContainText("unreachable");
    await expect(page.locator(".banners")).toContainText(address);
    await expect(page.locator("ksql-catalog")).toContainText("The catalog cannot be read");
    await expect(mentions).toHaveCount(1);
    await press(page, "Run all");
    await expect(cell(page, 0).getByRole("alert")).toContainText(address);

    for (const section of ["queries", "sources", "connectors"]) {
      await page.goto(workbench.url(`/connections/ksqldb/${section}/X`));
      await expect(page.getByRole("alert")).toContainText([/cannot be listed/, /is unreachable/, /cannot be/]);
      await expect(mentions).toHaveCount(1);
      await expect(page.getByRole("button", { name: "Retry" })).toHaveCount(1);
    }
  },
);

test("a connection's page tests again when its server goes", async ({ page, launch }) => {
  const server = await launch();
  const workbench = await launch("--ksqldb", `http://anyone:${server.token}@${server.printed.host}`);
  await page.clock.install();
  await page.goto(workbench.url(`/connections/ksqldb/status?token=${workbench.token}`));
  await expect(page.locator("[data-part=ksqldb]")).toContainText("Connected");
  await expect(page.getByRole("button", { name: "Test", exact: true })).toBeVisible();
  await expect(page.locator("ksql-health .word")).toHaveText("healthy");
  await server.stop("SIGKILL");
  await page.clock.fastForward(5000);
  await expect(page.locator("[data-part=ksqldb]")).toContainText("Nothing listens at that address");
});

test("under a base path, everything works and no request leaves it", async ({ page, launch }) => {
  const workbench = await launch("--base-path", "/tools/ksql");
  const paths: string[] = [];
  page.on("request", (request) => paths.push(new URL(request.url()).pathname));
  page.on("websocket", (socket) => paths.push(new URL(socket.url()).pathname));
  workbench.write(
    "team/a plan.md",
    `![A square](square.svg)\n\n${fence(`${createClicks} ${watchClicks} ${click("a", 1)}`)}`,
  );
  workbench.write("team/square.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"/>');

  await page.goto(workbench.printed.href);
  await page.goto(workbench.url(""));
  await page.getByRole("link", { name: "team/a plan.md" }).click();
  await page.reload();
  await expect(page.getByRole("img", { name: "A square" })).toHaveJSProperty("naturalWidth", 8);
  await press(page, "Run all");
  await expectRows(cell(page, 0), [["a", "1"]]);
  await choose(cell(page, 0), "Delete");
  await expect.poll(() => workbench.read("team/a plan.md")).not.toContain("CREATE");
  expect(paths).toContain("/tools/ksql/live");
  expect(paths.filter((path) => !path.startsWith("/tools/ksql"))).toEqual([]);
});

test("a blocked websocket is named as the cause", async ({ page, workbench }) => {
  await page.addInitScript(() => {
    const Real = WebSocket;
    window.WebSocket = class extends Real {
      constructor(url: string | URL) {
        super(url);
        this.close();
      }
    };
  });
  await open(page, workbench, fence("SHOW STREAMS;"));
  await expect(page.locator(".banners")).toContainText("a proxy may be blocking it");
  await expect(cell(page, 0).getByRole("button", { name: "Run" })).toBeDisabled();
});
