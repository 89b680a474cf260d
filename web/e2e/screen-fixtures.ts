import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import type { Locator, Page } from "@playwright/test";
import { test as base, expect } from "./fixtures";
import type { Workbench } from "./workbench";

export const createSums = "CREATE TABLE sums AS SELECT k, SUM(n) AS total FROM clicks GROUP BY k HAVING SUM(n) > 0;";
export const watchSums = "SELECT k, total FROM sums EMIT CHANGES;";

export function clickAt(time: number, k: string, n: number | string): string {
  return `INSERT INTO clicks (ROWTIME, k, n) VALUES (${time}, '${k}', ${n});`;
}

/** Writes wall.md, with a blank line between its parts, and opens its screen. */
export async function openScreen(page: Page, workbench: Workbench, ...parts: string[]): Promise<void> {
  workbench.write("wall.md", parts.join("\n"));
  await page.goto(workbench.url(`/screens/wall.md?token=${workbench.token}`));
}

export function panel(page: Page, title: string): Locator {
  return page.getByRole("region", { name: title, exact: true });
}

export function expectState(inPanel: Locator, word: string | RegExp): Promise<void> {
  return expect(inPanel.locator(".badge")).toContainText(word);
}

/** Each line is a row's values with spaces between them, and times of day as T. */
export function expectLines(inPanel: Locator, ...lines: string[]): Promise<void> {
  const read = async () =>
    (await inPanel.locator("tbody tr").allInnerTexts()).map((text) =>
      text
        .replace(/(\d{4}-\d\d-\d\d )?\d\d:\d\d:\d\d/g, "T")
        .replace(/\s+/g, " ")
        .trim(),
    );
  return expect.poll(read).toEqual(lines);
}

export function onCluster(server: Workbench): string[] {
  return ["--ksqldb", `http://anyone:${server.token}@${server.printed.host}`];
}

export async function makeLink(workbench: Workbench, request: object, connection = "embedded"): Promise<string> {
  const response = await fetch(workbench.url(`/connections/${connection}/links`), {
    method: "POST",
    headers: { Authorization: `Bearer ${workbench.token}` },
    body: JSON.stringify({ path: "wall.md", ...request }),
  });
  return workbench.printed.origin + (await response.json()).path;
}

/** What lies between a browser and a workbench, or between that and its ksqlDB. */
export class Network {
  /** It can hang up on what is silent, strip or hold back a websocket's upgrade, hold back its frames, or lose every packet. */
  idleMs = 0;
  fault?: "strip" | "buffer" | "buffer frames" | "black hole";
  upgrades = 0;
  readonly #sockets = new Set<Socket>();
  readonly #server;

  constructor(to: URL) {
    this.#server = createServer((near) => this.#join(near, connect(Number(to.port), to.hostname))).listen(
      0,
      "127.0.0.1",
    );
  }

  async listening(): Promise<this> {
    await once(this.#server, "listening");
    return this;
  }

  get host(): string {
    return `127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  cut(): void {
    for (const socket of this.#sockets) socket.destroy();
  }

  close(): void {
    this.#server.close();
    this.cut();
  }

  #join(near: Socket, far: Socket): void {
    let held = false;
    near.on("data", (data) => {
      const upgrade = data.includes("Upgrade: websocket");
      this.upgrades += Number(upgrade);
      held ||= upgrade && this.fault === "buffer";
      if (upgrade && this.fault === "strip") far.write(String(data).replace("Upgrade: websocket\r\n", ""));
      else if (this.fault !== "black hole") far.write(data);
    });
    far.on("data", (data) => {
      if (!held && this.fault !== "black hole") near.write(data);
      held ||= this.fault === "buffer frames" && data.includes("101 Switching Protocols");
    });
    far.setTimeout(this.idleMs, () => far.destroy());
    for (const [one, other] of [
      [near, far],
      [far, near],
    ] as const) {
      this.#sockets.add(one);
      one
        .on("error", () => {})
        .on("close", () => {
          this.#sockets.delete(one);
          other.end();
        });
    }
  }
}

export const test = base.extend<{ networkTo: (workbench: Workbench) => Promise<Network> }>({
  networkTo: async ({ context }, use) => {
    const made: Network[] = [];
    await use((workbench) => {
      made.push(new Network(workbench.printed));
      return (made.at(-1) as Network).listening();
    });
    await context.close();
    for (const network of made) network.close();
  },
});
