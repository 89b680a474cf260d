import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test as base } from "./fixtures";
import type { Workbench } from "./workbench";

export interface Reply {
  status: number;
  chunks: string[];
}

/** Gives the reply to a statement, or nothing to leave it to an empty engine. */
export type Answer = (sql: string) => Reply | undefined;

/** Answers each statement as a recording, such as "connectors/failed-task", first did. It skips a test that cannot. */
export function recorded(name: string): Answer {
  const folder = process.env.KSQL_RECORDINGS ?? "";
  base.skip(!folder, "KSQL_RECORDINGS is not set");
  const steps: { request?: { body?: string }; reply?: Reply }[] = JSON.parse(
    readFileSync(join(folder, `${name}.json`), "utf8"),
  ).steps;
  return (sql) => steps.find(({ request }) => statementIn(request?.body).toUpperCase() === sql.toUpperCase())?.reply;
}

function statementIn(body?: string): string {
  const { ksql, sql } = JSON.parse(body || "{}");
  return (ksql ?? sql ?? "").trim();
}

export const test = base.extend<{ replaying: (answer: Answer) => Promise<Workbench> }>({
  /** Starts a workbench on a ksqlDB that gives these answers. */
  replaying: async ({ launch, context }, use) => {
    const engine = await launch();
    let answer: Answer = () => undefined;
    const server = createServer(async (request, response) => {
      const body = await text(request);
      const reply = answer(statementIn(body)) ?? (await relay(engine, request.url ?? "", body));
      response.writeHead(reply.status, { "Content-Type": "application/json" }).end(reply.chunks.join(""));
    }).listen(0, "127.0.0.1");
    await once(server, "listening");
    await use((given) => {
      answer = given;
      return launch("--ksqldb", `http://127.0.0.1:${(server.address() as AddressInfo).port}`);
    });
    await context.close(); // A page that polls would report the server's going.
    server.close().closeAllConnections();
  },
});

async function relay(engine: Workbench, route: string, body: string): Promise<Reply> {
  const headers = { Authorization: `Bearer ${engine.token}`, "Content-Type": "application/json" };
  const response = await fetch(engine.url(route), { headers, ...(body && { method: "POST", body }) });
  return { status: response.status, chunks: [await response.text()] };
}
