import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Page } from "@playwright/test";
import { auditBothThemes } from "./audit";
import { append, test as base, cell, createClicks, expect, failingRequests, fence, open, press } from "./fixtures";

const test = base.extend<{ serve: (listener: RequestListener) => Promise<string> }>({
  serve: async ({ context: _ }, use) => {
    const server = createServer();
    await use(async (listener) => {
      await once(server.on("request", listener).listen(0, "127.0.0.1"), "listening");
      return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    });
    server.close();
    server.closeAllConnections();
  },
});

function config(yaml: string): string[] {
  const path = test.info().outputPath("workbench.yaml");
  writeFileSync(path, `connections:\n${yaml}`);
  return ["--config", path];
}

async function pick(page: Page, item: string | RegExp): Promise<void> {
  await page.locator("ksql-health").click();
  await page.getByRole("menuitem", { name: item }).click();
}

test("the picker takes a notebook to another connection, which has its own rules", async ({ page, launch }) => {
  const server = await launch();
  await server.execute(createClicks.replaceAll("clicks", "theirs"));
  const workbench = await launch(
    ...config(
      `  embedded:\n  production: {color: red, read-only: true, ksqldb: {url: "${server.url("")}", token: ${server.token}}}`,
    ),
  );
  workbench.write("other.md", "# Other\n");
  await open(page, workbench, "[Other](other.md)\n", fence(createClicks));
  await press(page, "Run all");
  await expect(page.locator("ksql-catalog")).toContainText("CLICKS");

  await page.locator("ksql-health").click();
  await expect(page.getByRole("menuitem", { name: "production" })).toContainText("ksqlDB · healthy");
  await expect(page.getByRole("menuitem", { name: "Add a connection" })).toHaveCount(0);
  await page.getByRole("menuitem", { name: "production" }).click();
  await expect(page).toHaveURL(workbench.url("/connections/production/notebooks/test.md"));
  await expect(page.locator("ksql-catalog")).toContainText("THEIRS");
  await expect(page.locator(".topbar")).toContainText("Read-only");
  await expect(page.locator(".topbar")).toHaveCSS("box-shadow", /rgb\(208, 49, 45\)/);
  await press(page, "Run all");
  await expect(cell(page, 0).getByRole("alert")).toContainText("read-only");
  await append(cell(page, 0), " -- edited");
  await expect.poll(() => workbench.read("test.md")).toContain("-- edited");

  await page.getByRole("link", { name: "Other", exact: true }).click();
  await expect(page).toHaveURL(workbench.url("/connections/production/notebooks/other.md"));
  await page.getByRole("link", { name: "Streams and tables" }).click();
  await pick(page, /^embedded/);
  await expect(page).toHaveURL(workbench.url("/connections/embedded/sources"));
  await expect(page.getByRole("link", { name: "CLICKS", exact: true })).toBeVisible();
});

test("a notebook runs on the connection that it names, or on none", async ({ page, workbench }) => {
  await open(page, workbench, "---\nconnection: production-local\n---", fence(createClicks));
  await expect(page.locator(".banners")).toContainText("no cell will run");
  await press(page, "Run all");
  await expect(cell(page, 0).getByRole("alert")).toContainText('no connection named "production-local"');

  workbench.write("test.md", `---\nconnection: Embedded\n---\n${fence(createClicks)}`);
  await expect(page.locator(".banners")).toBeEmpty();
  await press(page, "Run all");
  await expect(cell(page, 0)).toContainText("Stream CLICKS created");
});

test("the form tells a wrong password, and keeps what it adds", failingRequests, async ({ page, launch }) => {
  const [server, workbench] = await Promise.all([launch(), launch()]);
  await page.goto(workbench.printed.href);
  const form = page.locator("ksql-connect");
  await form.getByLabel("Server URL").fill(server.printed.host);
  await press(form, "Connect");
  await expect(form.getByRole("alert")).toContainText("Server URL: the URL must look like");
  await expect(form.getByLabel("Server URL")).toBeFocused();

  await form.getByLabel("Server URL").fill(server.url(""));
  await form.getByRole("combobox", { name: "Sign-in" }).selectOption("basic");
  await form.getByRole("textbox", { name: "User" }).fill("anyone");
  await form.getByRole("textbox", { name: "Password" }).fill("wrong");
  await press(form, "Connect");
  await expect(form).toContainText("ksqlDB: The user or password is wrong");
  await expect(form.getByRole("button", { name: "Add it anyway" })).toBeVisible();
  await auditBothThemes(page);

  await form.getByRole("textbox", { name: "Password" }).fill(server.token);
  await form.getByText("Name and color").click();
  await form.getByLabel("Name", { exact: true }).fill("staging");
  await page.keyboard.press("Enter");
  await expect(page.locator("ksql-health")).toContainText("staging");
  await expect(page.locator(".topbar")).toContainText("Read-only");

  await workbench.stop();
  await workbench.start();
  await pick(page, "Test this connection");
  await expect(page.locator("[data-part=ksqldb]")).toContainText("Connected");
  expect(await page.content()).not.toContain(server.token);
  await auditBothThemes(page);
  await press(page, "Remove");
  await press(page.getByRole("dialog"), "Remove");
  await expect(page.locator("ksql-health")).toContainText("embedded");
  expect((await page.request.get(workbench.url("/connections/staging/health"))).status()).toBe(410);
});

test("a slow server is asked once, with a timer and a Cancel", async ({ page, launch, serve }) => {
  const waiting = new Set<unknown>();
  let slow = true;
  const address = await serve((request, response) => {
    if (slow) waiting.add(response.on("close", () => waiting.delete(response)));
    else response.end(request.url === "/ksql" ? '[{"@type":"kafka_topics"}]' : '{"KsqlServerInfo":{}}');
  });
  const workbench = await launch();
  await page.goto(workbench.printed.href);
  const form = page.locator("ksql-connect");
  await form.getByLabel("Server URL").fill(address);
  await press(form, "Test");
  await expect(form).toContainText(/Testing [2-9] s/);
  expect(waiting.size).toBe(1);
  await press(form, "Cancel");
  await expect(form).toContainText("Cancelled");
  await expect.poll(() => waiting.size).toBe(0);
  slow = false;
  await press(form, "Test");
  await expect(form).toContainText("ksqlDB: Connected");
});

test("a secret reaches ksqlDB, and no page, file or log", async ({ page, launch, serve }) => {
  const sent: string[] = [];
  const address = await serve(async (request, response) => {
    const { ksql = "" } = JSON.parse((await text(request)) || "{}");
    const config = { login: ksql.match(/'login'='(.*?)'/)?.[1] };
    sent.push(ksql);
    if (request.url !== "/ksql") return void response.end('{"KsqlServerInfo":{},"isHealthy":true}');
    if (ksql.includes("CONNECTOR good")) {
      return void response.end(JSON.stringify([{ "@type": "connector_info", info: { name: "GOOD", config } }]));
    }
    if (!ksql.includes("CONNECTOR ")) return void response.end("[]");
    response.writeHead(400).end(JSON.stringify({ error_code: 40000, message: `Invalid: ${JSON.stringify(config)}` }));
  });
  const auditLog = test.info().outputPath("audit.jsonl");
  const flags = config(`  staging: {ksqldb: "${address}", secrets: {DB: hunter2}}`);
  const workbench = await launch(...flags, "--audit-log", auditLog);
  const seen: string[] = [];
  page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => seen.push(String(payload))));
  const create = (name: string) => fence(`CREATE SINK CONNECTOR ${name} WITH ('login'='\${secret.DB}');`);
  await open(page, workbench, create("good"), create("bad"));
  await press(page, "Run all");
  await press(page.getByRole("dialog"), "Run");
  await expect(cell(page, 1).getByRole("alert")).toContainText('Invalid: {"login":"[hidden]"}');

  expect(sent.filter((statement) => statement.includes("'login'='hunter2'"))).toHaveLength(2);
  const stored = [workbench.read(".workbench/history.jsonl"), readFileSync(auditLog, "utf8")];
  for (const file of stored) expect(file).toContain("{secret.DB}");
  expect([...seen, ...stored, await page.content()].join()).not.toContain("hunter2");
});
