import { type ChildProcess, execFileSync, type SpawnSyncReturns, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";

const binary = () => resolve(process.env.WORKBENCH_BINARY ?? "");

/** The real program, with a home folder of its own and so its own default workspace and token. */
export class Workbench {
  readonly #home = mkdtempSync(join(tmpdir(), "workbench-e2e-"));
  readonly #flags: string[];
  #process?: ChildProcess;
  #printed?: URL;

  constructor(flags: string[]) {
    this.#flags = flags;
  }

  /** The URL that it printed, with the token. */
  get printed(): URL {
    if (!this.#printed) throw new Error("the workbench has not started");
    return this.#printed;
  }

  get token(): string {
    return this.printed.searchParams.get("token") ?? "";
  }

  url(route: string): string {
    return this.printed.origin + this.printed.pathname.replace(/\/$/, "") + route;
  }

  /** The first start takes any free port, and later ones the same again. */
  async start(): Promise<void> {
    const listen = this.#printed?.host ?? "127.0.0.1:0";
    const child = spawn(binary(), ["--listen", listen, "--no-browser", ...this.#flags], {
      env: { HOME: this.#home },
    });
    this.#process = child;
    let log = "";
    child.stderr.on("data", (chunk) => {
      log += chunk;
    });
    for await (const line of createInterface(child.stdout)) {
      const url = line.match(/https?:\/\/\S+/)?.[0];
      if (!url) continue;
      this.#printed = new URL(url);
      return;
    }
    throw new Error(`the workbench printed no URL:\n${log}`);
  }

  async stop(signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
    if (this.#process?.kill(signal)) await once(this.#process, "exit");
  }

  signal(signal: NodeJS.Signals): void {
    this.#process?.kill(signal);
  }

  async remove(): Promise<void> {
    await this.stop("SIGKILL");
    rmSync(this.#home, { recursive: true });
  }

  write(file: string, text: string): void {
    mkdirSync(dirname(this.path(file)), { recursive: true });
    writeFileSync(this.path(file), text);
  }

  /** Removes the other notebooks that the workspace began with. */
  keepOnly(file: string): void {
    for (const name of readdirSync(this.path(""))) if (name.endsWith(".md") && name !== file) rmSync(this.path(name));
  }

  /** A file that is not there reads as empty. */
  read(file: string): string {
    return existsSync(this.path(file)) ? readFileSync(this.path(file), "utf8") : "";
  }

  /** Runs statements through the ksqlDB API, as another client would. */
  async execute(ksql: string): Promise<Record<string, unknown>[]> {
    const response = await fetch(this.url("/ksql"), {
      method: "POST",
      headers: { Authorization: `Bearer ${this.token}`, "Content-Type": "application/json" },
      body: JSON.stringify({ ksql }),
    });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }

  /** Runs "workbench test" on a file of the workspace. */
  test(file: string): SpawnSyncReturns<string> {
    return spawnSync(binary(), ["test", this.path(file)], { env: { HOME: this.#home }, encoding: "utf8" });
  }

  /** Runs another command of the program, which must succeed, and gives its output. */
  command(...args: string[]): string {
    return execFileSync(binary(), args, { env: { HOME: this.#home }, encoding: "utf8", stdio: "pipe" });
  }

  /** The ids of the push queries that the engine is running. */
  async pushQueries(): Promise<string[]> {
    const [list] = await this.execute("SHOW QUERIES;");
    const queries = list?.queries as { id: string; queryType: string }[];
    return queries.filter((query) => query.queryType === "PUSH").map((query) => query.id);
  }

  path(file: string): string {
    return join(this.#home, "ksql-workbench", file);
  }
}
