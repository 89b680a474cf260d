import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import type { BrowserContext, Page } from "@playwright/test";
import {
  cell,
  click,
  createClicks,
  expect,
  expectLive,
  expectRows,
  failingRequests,
  fence,
  open,
  press,
  watchClicks,
} from "./fixtures";
import { documented, hostName, test } from "./nginx";
import { expectLines, panel } from "./screen-fixtures";

/** They need nginx, openssl and curl, so only 'make deployment' runs them. */
const tag = "@deployment";
const underPrefix = ["--base-path", "/tools/ksql", "--allow-host", hostName];

/** Collects the address of every request and websocket. */
function watchAddresses(context: BrowserContext, addresses: string[]): void {
  context.on("request", (request) => addresses.push(request.url()));
  const watchSockets = (page: Page) => page.on("websocket", (socket) => addresses.push(socket.url()));
  context.on("page", watchSockets).pages().forEach(watchSockets);
}

test("everything works through the manual's nginx, and under its prefix", { tag }, async ({
  page,
  context,
  browser,
  launch,
  nginx,
}) => {
  const workbench = await launch(...underPrefix);
  const home = `https://${hostName}:${await nginx(documented(workbench.printed.host))}/tools/ksql`;
  const addresses: string[] = [];
  watchAddresses(context, addresses);
  await workbench.execute(createClicks);
  workbench.write("team/a wall.md", fence(watchClicks, "title=Feed from=earliest"));

  await page.goto(`${home}?token=${workbench.token}`);
  expect(await context.cookies()).toMatchObject([{ path: "/tools/ksql", secure: true }]);
  await page.goto(`${home}/`);
  await page.getByRole("link", { name: "team/a wall.md" }).click();
  await page.reload();
  await press(page, "Run all");
  await expectLive(cell(page, 0));
  await workbench.execute(click("a", 1));
  await expectRows(cell(page, 0), [["a", "1"]]);

  await page.goto(`${home}/screens/team/a%20wall.md`);
  await expectLines(panel(page, "Feed"), "T a 1");
  await press(page, "View link");
  await press(page, "Make the link");
  const link = page.getByLabel("The link", { exact: true });
  await expect(link).toHaveValue(new RegExp(`^${home}/view/`));
  const guest = await browser.newContext();
  watchAddresses(guest, addresses);
  const display = await guest.newPage();
  await display.goto(await link.inputValue());
  await workbench.execute(click("b", 2));
  await expectLines(panel(display, "Feed"), "T b 2", "T a 1");
  await guest.close();

  const sockets = addresses.filter((address) => address.startsWith("wss:"));
  expect(new Set(sockets.map((address) => address.split("/")[5]))).toEqual(new Set(["live", "watch", "view"]));
  expect(addresses.filter((address) => !address.replace(/^wss/, "https").startsWith(home))).toEqual([]);
});

test("the REST API streams through it, and takes a large import", { tag }, async ({ launch, nginx, tlsFolder }) => {
  const workbench = await launch(...underPrefix);
  const port = await nginx(documented(workbench.printed.host));
  await workbench.execute(createClicks);
  const curl = (path: string, ...args: string[]) => [
    ...["-qsSN", "--noproxy", "*", "-m", "60", "-u", `:${workbench.token}`, "--cacert", join(tlsFolder, "ksql.crt")],
    ...["--resolve", `${hostName}:${port}:127.0.0.1`, `https://${hostName}:${port}/tools/ksql${path}`, ...args],
  ];

  const following = spawn("curl", curl("/query-stream", "-d", JSON.stringify({ sql: watchClicks })));
  expect(String(await once(following.stdout, "data"))).toContain('"columnNames":["K","N"]');
  following.kill();
  await expect.poll(() => workbench.pushQueries()).toEqual([]);

  const input = `k,t\n${`a,${"x".repeat(1000)}\n`.repeat(2000)}`;
  const upload = curl("/connections/embedded/sources/CLICKS/import", "-F", "file=@-;filename=a.csv");
  expect(execFileSync("curl", upload, { input, encoding: "utf8" })).toContain("Imported 2,000 rows");
});

test("an nginx that strips Upgrade is named", { tag: [tag, failingRequests.tag] }, async ({ page, launch, nginx }) => {
  const workbench = await launch(...underPrefix);
  const port = await nginx(documented(workbench.printed.host).replace(/proxy_set_header Upgrade.*/, ""));
  workbench.write("test.md", fence("SHOW STREAMS;"));
  await page.goto(`https://${hostName}:${port}/tools/ksql/notebooks/test.md?token=${workbench.token}`);
  await expect(page.locator(".banners")).toContainText("a proxy may be blocking it: that must pass on the Upgrade");
});

test("an nginx before ksqlDB that has only HTTP/1.1, and buffers", { tag }, async ({ page, launch, nginx }) => {
  const server = await launch();
  // ksqlDB does not send the header with which the embedded engine turns buffering off.
  const location = `proxy_pass http://${server.printed.host}; proxy_ignore_headers X-Accel-Buffering;`;
  const port = await nginx(`server { listen ADDRESS; location / { ${location} } }`);
  const workbench = await launch("--ksqldb", `http://anyone:${server.token}@127.0.0.1:${port}`);
  await server.execute(createClicks);

  const body = new FormData();
  body.set("yes", "true");
  body.set("file", new File(["k,n\na,1\nb,2\n"], "a.csv"));
  const headers = { Authorization: `Bearer ${workbench.token}` };
  const reply = await fetch(workbench.url("/connections/ksqldb/sources/CLICKS/import"), {
    method: "POST",
    headers,
    body,
  });
  expect(await reply.json()).toMatchObject({ written: 2 });

  const display = await page.context().newPage();
  await open(page, workbench, fence("SELECT k FROM clicks;"), fence(watchClicks));
  await press(page, "Run all");
  await display.goto(workbench.url("/screens/test.md"));
  await expectRows(cell(page, 0), [["a"], ["b"]]);
  for (const place of [cell(page, 1), display.locator(".panel").last()]) {
    await expect(place).toContainText("a proxy in front of ksqlDB seems to buffer its replies");
  }
  await display.close();
  await press(cell(page, 1), "Stop");
  await expect(cell(page, 1)).not.toContainText("proxy");
});

test("its own TLS carries HTTP/2 and the websocket", { tag }, async ({ page, launch, tlsFolder }) => {
  const files = ["--tls-cert", join(tlsFolder, "ksql.crt"), "--tls-key", join(tlsFolder, "ksql.key")];
  const workbench = await launch(...files, "--allow-host", hostName);
  expect(workbench.printed.origin).toMatch(`https://${hostName}:`);
  await open(page, workbench, fence(`${createClicks} ${watchClicks} ${click("a", 1)}`));
  await press(page, "Run all");
  await expectRows(cell(page, 0), [["a", "1"]]);
  const protocol = () => (performance.getEntriesByType("navigation")[0] as PerformanceNavigationTiming).nextHopProtocol;
  expect(await page.evaluate(protocol)).toBe("h2");
});
