import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect } from "./fixtures";

/** Chromium takes any name under localhost for this machine, but the workbench answers to it only if it is allowed. */
export const hostName = "ksql.localhost";

/** The configuration in the manual, with only its addresses and files changed. */
export function documented(upstream: string): string {
  const manual = readFileSync(join(import.meta.dirname, "../../docs/deployment.md"), "utf8");
  const configuration = manual.match(/```nginx\n(.*?)```/s)?.[1] ?? "";
  return configuration.replace("listen 443", "listen ADDRESS").replace("127.0.0.1:7088", upstream);
}

async function freePort(): Promise<number> {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), "close");
  return port;
}

interface Fixtures {
  /** Has ksql.crt and ksql.key, for hostName. */
  tlsFolder: string;
  /** Starts nginx with the contents of an http block, in which ADDRESS is where it listens. Gives the port. */
  nginx: (configuration: string) => Promise<number>;
}

export const test = base.extend<Fixtures>({
  ignoreHTTPSErrors: true,
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  tlsFolder: async ({}, use) => {
    const folder = mkdtempSync(join(tmpdir(), "workbench-nginx-"));
    const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout ksql.key -out ksql.crt -subj /CN=${hostName} -addext subjectAltName=DNS:${hostName}`;
    execFileSync("openssl", request.split(" "), { cwd: folder, stdio: "pipe" });
    await use(folder);
    rmSync(folder, { recursive: true });
  },
  nginx: async ({ context, tlsFolder: folder }, use) => {
    const started: ChildProcess[] = [];
    await use(async (configuration) => {
      const port = await freePort();
      const [file, pidFile] = [join(folder, `${port}.conf`), join(folder, `${port}.pid`)];
      const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((use) => `${use}_temp_path ${use};`);
      const own = configuration.replace("ADDRESS", `127.0.0.1:${port}`).replaceAll("/etc/nginx/tls", folder);
      const http = `http { access_log off; ${temporary.join(" ")} ${own} }`;
      writeFileSync(file, `daemon off; master_process off; pid ${pidFile}; events {} ${http}`);
      const env = { PATH: `${process.env.PATH}:/usr/sbin` };
      const child = spawn("nginx", ["-p", folder, "-c", file, "-e", "stderr"], { env, stdio: "inherit" });
      await once(child, "spawn");
      started.push(child);
      await expect.poll(() => existsSync(pidFile), "nginx is listening").toBe(true);
      return port;
    });
    await context.close();
    await Promise.all(started.map((child) => child.kill("SIGKILL") && once(child, "exit")));
  },
});
