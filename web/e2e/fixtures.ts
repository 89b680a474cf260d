import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { Workbench } from "./workbench";

export { expect };

interface Fixtures {
  /** Starts a workbench with these flags, and removes it after the test. */
  launch: (...flags: string[]) => Promise<Workbench>;
  workbench: Workbench;
  /** Fails the test on any exception or console error, which is also how a CSP violation shows. */
  quietConsole: undefined;
}

/** Chromium's own notes on a request that failed, as some tests make them do. */
const failedRequest = /^Failed to load resource|^WebSocket connection to/;

export const test = base.extend<Fixtures>({
  launch: async ({ context }, use) => {
    const started: Workbench[] = [];
    await use(async (...flags) => {
      const workbench = new Workbench(flags);
      started.push(workbench);
      await workbench.start();
      return workbench;
    });
    await context.close();
    await Promise.all(started.map((workbench) => workbench.remove()));
  },
  workbench: async ({ launch }, use) => use(await launch()),
  quietConsole: [
    async ({ context }, use, { tags }) => {
      const errors: string[] = [];
      context.on("weberror", (error) => errors.push(String(error.error().stack)));
      context.on("console", (message) => {
        const expected = tags.includes("@failing-requests") && failedRequest.test(message.text());
        if (message.type() === "error" && !expected) errors.push(message.text());
      });
      await use(undefined);
      expect(errors).toEqual([]);
    },
    { auto: true },
  ],
});

export const failingRequests = { tag: "@failing-requests" };

export const createClicks =
  "CREATE STREAM clicks (k STRING KEY, n BIGINT, t STRING) WITH (KAFKA_TOPIC='clicks', VALUE_FORMAT='JSON', PARTITIONS=1);";

export const watchClicks = "SELECT k, n FROM clicks EMIT CHANGES;";

export function click(k: string, n: number): string {
  return `INSERT INTO clicks (k, n) VALUES ('${k}', ${n});`;
}

export function fence(sql: string, attributes = ""): string {
  return `\`\`\`sql${attributes && ` {${attributes}}`}\n${sql}\n\`\`\`\n`;
}

/** Writes test.md, with a blank line between its parts, and opens it. */
export async function open(page: Page, workbench: Workbench, ...parts: string[]): Promise<void> {
  workbench.write("test.md", parts.join("\n"));
  await page.goto(workbench.url(`/notebooks/test.md?token=${workbench.token}`));
  await expect(page.locator(".cells > *").first()).toBeVisible();
}

export function cell(page: Page, which: number | string): Locator {
  const cells = page.getByRole("group", { name: "KSQL cell" });
  return typeof which === "number"
    ? cells.nth(which)
    : cells.filter({ has: page.getByRole("textbox").filter({ hasText: which }) });
}

/** A page that a click has led to shows its buttons before its script has run, so this waits for that too. */
export async function press(within: Page | Locator, name: string): Promise<void> {
  const button = within.getByRole("button", { name, exact: true });
  await button.waitFor();
  await button.page().waitForLoadState("domcontentloaded");
  await button.click();
}

export async function choose(inCell: Locator, action: string): Promise<void> {
  await press(inCell, "Cell actions");
  await inCell.page().getByRole("menuitem", { name: action }).click();
}

/** The values in the rows on show, without the gutter and the filler. */
export function rows(within: Locator): Promise<string[][]> {
  return within
    .locator("tbody tr")
    .evaluateAll((all) => all.map((row) => [...row.children].slice(1, -1).map((value) => value.textContent ?? "")));
}

/** Playwright's own pauses grow to a second, half of which is then waited for nothing. */
export const promptly = { intervals: [50, 100] };

export function expectRows(within: Locator, expected: string[][]): Promise<void> {
  return expect.poll(() => rows(within), promptly).toEqual(expected);
}

export function expectLive(within: Locator): Promise<void> {
  return expect(within.locator(".state")).toHaveText("LIVE");
}

/** Types at the end of a cell's editor. */
export async function append(inCell: Locator, text: string): Promise<void> {
  await inCell.getByRole("textbox").press("ControlOrMeta+End");
  await inCell.page().keyboard.type(text);
}

export async function keys(page: Page, ...chords: string[]): Promise<void> {
  for (const chord of chords) await page.keyboard.press(chord);
}

/** Types into the open picker, and takes its first choice. */
export async function pickFirst(page: Page, text: string): Promise<void> {
  await expect(page.locator("#picker input")).toBeFocused();
  await page.keyboard.type(text);
  await page.keyboard.press("Enter");
}

/** Runs a command from the palette. */
export async function command(page: Page, text: string): Promise<void> {
  await page.keyboard.press("ControlOrMeta+k");
  await pickFirst(page, text);
}

/** Holds back a page's requests to a route, until the function that it resolves to is called. */
export async function hold(page: Page, route: RegExp, method = "GET"): Promise<() => void> {
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route(route, async (held) => {
    if (held.request().method() === method) await released;
    await held.continue().catch(() => {}); // The page may have closed.
  });
  return release;
}

/** Types over all of a cell's text. */
export async function retype(inCell: Locator, sql: string): Promise<void> {
  await inCell.getByRole("textbox").press("ControlOrMeta+a");
  await inCell.page().keyboard.insertText(sql);
}
