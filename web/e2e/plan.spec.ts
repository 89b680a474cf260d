import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import type { Locator } from "@playwright/test";
import { auditBothThemes } from "./audit";
import { append, cell, expect, expectLive, failingRequests, fence, keys, open, press, test } from "./fixtures";

const site = `
CREATE STREAM views (at_ms BIGINT, who STRING, page STRING) WITH (KAFKA_TOPIC='views', VALUE_FORMAT='JSON', PARTITIONS=1, TIMESTAMP='at_ms');
CREATE TABLE users (who STRING PRIMARY KEY, region STRING) WITH (KAFKA_TOPIC='users', VALUE_FORMAT='JSON', PARTITIONS=1);
INSERT INTO users (ROWTIME, who, region) VALUES (1, 'a', 'north');`;

const byRegion = `CREATE TABLE by_region AS SELECT u.region, COUNT(*) AS n FROM views v JOIN users u ON v.who = u.who
WINDOW TUMBLING (SIZE 1 MINUTE, GRACE PERIOD 10 SECONDS) WHERE v.page <> '/health' GROUP BY u.region;`;

const view = (at: number, who: string, page: string) => `INSERT INTO views VALUES (${at}, '${who}', '${page}');`;
const steps = (within: Locator) => within.getByRole("group", { name: "Steps of the plan" }).getByRole("button");
const counts = (within: Locator) => within.locator(".graph-edges .over");
const showPlan = (within: Locator) => within.getByRole("tab", { name: "Plan" }).click();

test(
  "a persistent query's plan has live counts and losses, also by keyboard",
  failingRequests,
  async ({ page, workbench }) => {
    await workbench.execute(site);
    await open(page, workbench, fence(`SET 'auto.offset.reset' = 'earliest';\n${byRegion}`));
    const query = cell(page, 0);
    await press(query, "Run");
    await query.getByRole("tab", { name: "Result" }).press("ArrowRight");
    await expect(steps(query)).toHaveText([
      /^SourceVIEWS Vtime: AT_MS/,
      /^Repartitionby V.WHONo internal topic$/,
      /^SourceUSERS Ukey: WHOTable · JSON/,
      /^Joininner, on V.WHO = U.WHO.*State storelatest rowper WHO/,
      /^FilterV.PAGE <> '\/health'/,
      /^Repartitionby U.REGION/,
      /^AggregateCOUNT\(\*\).*State storetumbling 1 mingrace 10 s/,
      /^ProjectREGION, N/,
      /^SinkBY_REGION/,
    ]);

    await expect(counts(query).first()).toHaveText("0");
    await workbench.execute(view(1e6, "a", "/") + view(1e6, "b", "/") + view(1e6, "a", "/health") + view(5, "a", "/"));
    await expect(counts(query)).toHaveText(["4", "4", "1", "3", "2", "2", "1", "1"]);
    await expect(query.locator(".loss")).toHaveText(["1 unmatched", "1 filtered out", "1 late"]);
    await expect(query.locator(".graph-edges .under").first()).toHaveText(/^(?!0\/)[\d.]+\/s$/);

    await keys(page, "Tab", "ArrowRight", "ArrowRight", "Enter");
    const details = query.getByRole("region", { name: /^Details of/ });
    await expect(details).toContainText(/ONV.WHO = U.WHO.*State storeJoin-1.*Rows in5Rows out3.*U_REGIONSTRING/);
    await keys(page, "ArrowRight", "ArrowRight", "ArrowRight");
    await expect(details).toContainText(/Grace period10 s.*1 late.*KSQL_AGG_VARIABLE_0 = COUNT\(\*\)BIGINT/);
    await auditBothThemes(page);
    await keys(page, "Escape");
    await expect(details).toHaveCount(0);
    await expect(steps(query).nth(6)).toBeFocused();

    await press(query, "EXPLAIN text");
    await expect(query.getByRole("group", { name: "EXPLAIN text" })).toContainText(/> \[ SINK \].*Topologies:/s);
    await press(query, "EXPLAIN text");

    await workbench.stop("SIGKILL");
    await expect(query).toContainText("The counts are not up to date");
    await expect(query.locator(".graph-edges .under").first()).toHaveText("–");
    await expect(counts(query).first()).toHaveText("4");
  },
);

test("push, pull and EXPLAIN cells draw what the user wrote", async ({ page, workbench }) => {
  await workbench.execute(
    `${site} ${view(1e6, "a", "/")} ${view(1e6, "a", "/b")} SET 'auto.offset.reset' = 'earliest'; ${byRegion}`,
  );
  await open(
    page,
    workbench,
    "---\nparams:\n  skip: {default: /b}\n---",
    fence(
      `DEFINE least = '0';\nSELECT COUNT(*) AS n FROM views WHERE page <> '\${skip}' GROUP BY who HAVING COUNT(*) > \${least} EMIT CHANGES;`,
      "from=1970-01-01",
    ),
    fence("SELECT n FROM by_region WHERE region = 'north';"),
    fence("EXPLAIN INSERT INTO copies SELECT at_ms, who, 'copy' AS page FROM views;"),
  );
  await workbench.execute(
    "CREATE STREAM copies (at_ms BIGINT, who STRING, page STRING) WITH (KAFKA_TOPIC='copies', VALUE_FORMAT='JSON', PARTITIONS=1);",
  );
  await press(page, "Run all");
  const [push, pull, explained] = [cell(page, 0), cell(page, 1), cell(page, 2)];
  await expectLive(push);
  await showPlan(push);
  await expect(steps(push)).toContainText([
    "VIEWS",
    "ROWTIME >= 0 AND PAGE <> '/b'",
    "by WHO",
    "COUNT(*)",
    "COUNT(*) > 0",
    "N1 column",
    "Push query",
  ]);
  await expect(counts(push)).toHaveText(["2", "1", "1", "1", "1", "1"]);
  await steps(push).last().click();
  await expect(push.getByRole("table").getByRole("row")).toHaveText(["NBIGINT"]); // Without the key that the cell adds.
  await press(push, "Stop");
  await expect(push).toContainText("The query has ended");
  await expect(counts(push).first()).toHaveText("2");

  await showPlan(pull);
  await expect(steps(pull)).toContainText(["BY_REGION", "REGION = 'north'", "N", "Pull query"]);
  await expect(pull).toContainText("EXPLAIN takes every SELECT for a push query");
  await expect(pull).not.toContainText("State store");
  await expect(counts(pull)).toHaveText(["1", "1", "1"]);

  await expect(steps(explained)).toContainText(["VIEWS", "AT_MS, WHO, PAGE", "SinkCOPIES"]);
  await explained.getByRole("tab", { name: "Details" }).click();
  await expect(explained).toContainText("PERSISTENT");
});

test("a query's page has its plan, which follows a replacement", async ({ page, workbench }) => {
  const copy = (where: string) => `SET 'auto.offset.reset' = 'earliest';
    CREATE OR REPLACE STREAM copy AS SELECT * FROM views ${where};`;
  await workbench.execute(site + view(1e6, "a", "/") + copy(""));
  const [id] = JSON.stringify(await workbench.execute("SHOW QUERIES;")).match(/CSAS_COPY_\d+/) ?? [];
  await page.goto(workbench.url(`/connections/embedded/queries/${id}?token=${workbench.token}`));
  const main = page.locator("ksql-explorer");
  await showPlan(main);
  await expect(counts(main)).toHaveText(["1", "1"]);
  await workbench.execute(copy("WHERE page <> '/'"));
  await expect(steps(main)).toContainText(["VIEWS", "PAGE <> '/'", "Project", "COPY"]);
  await steps(main).first().click();
  await main
    .getByRole("region", { name: /^Details of/ })
    .getByRole("link", { name: "views", exact: true })
    .click();
  await expect(page).toHaveURL(/topics\/views/);
});

test("a cell's plan follows its text without running, also when read-only", async ({ page, launch }) => {
  const server = await launch();
  await server.execute(site);
  const workbench = await launch("--read-only", "--ksqldb", `http://anyone:${server.token}@${server.printed.host}`);
  await open(page, workbench, fence(`${byRegion}\nSELECT page FROM views`), fence("SHOW STREAMS;"));
  await expect(cell(page, 1).getByRole("button", { name: "Explain" })).toBeHidden();
  const query = cell(page, 0);
  await query.focus();
  await keys(page, "e");
  await expect(steps(query).last()).toContainText("SinkBY_REGION");
  await query.getByRole("combobox", { name: "Query" }).selectOption("SELECT page FROM views");
  await expect(steps(query)).toContainText(["VIEWS", "PAGE", "Pull query"]);

  await append(query, " WHERE pag > ''");
  await expect(query.locator("ksql-plan .notice")).toContainText(/has no column PAG.*an earlier one/s);
  await keys(page, ...Array(5).fill("ArrowLeft"), "e");
  await expect(steps(query)).toContainText(["VIEWS", "PAGE > ''", "PAGE", "Pull query"]);
  await expect(query.locator("ksql-plan .notice")).toHaveCount(0);
  await auditBothThemes(page);
  await press(query, "Explain");
  await expect(query.locator("ksql-plan")).toHaveCount(0);
  expect(await server.execute("SHOW QUERIES;")).toMatchObject([{ queries: [] }]);
});

interface Description {
  id: string;
  sources: string[];
  executionPlan: string;
  topology: string;
}

/** Each running query of the recorded plans. */
function recordedQueries(folder: string): Description[] {
  return readdirSync(folder).flatMap((file) => {
    const { steps }: { steps: { reply?: { chunks: string[] } }[] } = JSON.parse(
      readFileSync(join(folder, file), "utf8"),
    );
    const bodies = steps.map(({ reply }) => reply?.chunks.join("") ?? "");
    const last = bodies.findLast((body) => body.includes('"executionPlan"'));
    return last ? JSON.parse(last)[0].queryDescription : [];
  });
}

test(
  "a real server's plans are drawn from its text, and their counts are not reported",
  failingRequests,
  async ({ page, launch }) => {
    const folder = process.env.KSQL_RECORDINGS ?? "";
    test.skip(!folder, "set KSQL_RECORDINGS to a folder of recordings");
    const queries = recordedQueries(join(folder, "plans"));
    const titled = queries.find(({ id }) => id.startsWith("CSAS_TITLED")) as Description;
    const newer = { ...titled, id: "NEWER", executionPlan: titled.executionPlan.replace("REKEY", "SORT") };
    const server = createServer(async (request, response) => {
      const { ksql = "" } = (await json(request).catch(() => ({}))) as { ksql?: string };
      const queryDescription = [...queries, newer].find(({ id }) => ksql === `EXPLAIN \`${id}\`;`);
      const healthy = request.method === "GET" && { KsqlServerInfo: { version: "8.3.1" }, isHealthy: true };
      const answer = queryDescription ? [{ "@type": "queryDescription", queryDescription }] : healthy;
      response.writeHead(answer ? 200 : 400, { "Content-Type": "application/json" });
      response.end(JSON.stringify(answer || { error_code: 40001, message: "This was not recorded" }));
    }).listen(0, "127.0.0.1");
    await once(server, "listening");
    try {
      const workbench = await launch("--ksqldb", `http://127.0.0.1:${(server.address() as AddressInfo).port}`);
      const explain = (all: Description[]) => fence(all.map(({ id }) => `EXPLAIN \`${id}\`;`).join("\n"));
      await open(page, workbench, explain([titled]), explain([newer]), explain(queries));
      await press(page, "Run all");

      const plans = cell(page, "EXPLAIN").last().locator("ksql-plan");
      await expect(plans.locator(".graph")).toHaveCount(queries.length);
      for (const [i, { sources, topology }] of queries.entries()) {
        const texts = await steps(plans.nth(i)).allTextContents();
        const having = (pattern: RegExp) => texts.filter((text) => pattern.test(text)).length;
        expect(having(/^Source/)).toBe(sources.length);
        expect(having(/Internal topic/)).toBe(topology.match(/topic: \S+-repartition\)/g)?.length ?? 0);
        expect(having(/State store/) > 0).toBe(/stores: \[\w/.test(topology));
      }
      await expect(plans.locator(".notice")).toHaveCount(0);

      const joined = cell(page, 0);
      await expect(joined).toContainText("Rows per step: Not reported by this server");
      await steps(joined).filter({ hasText: "Repartition" }).click();
      await expect(joined.getByRole("region")).toContainText(
        /Internal topicJoin-repartitionRows inNot reported.*LagNot reported/,
      );
      await expect(counts(joined)).toHaveText(["", "", "", "", ""]);

      await expect(cell(page, 1).locator(".notice")).toContainText("does not know, SORT");
      await expect(cell(page, 1).getByRole("group", { name: "EXPLAIN text" })).toContainText("[ SORT ]");
    } finally {
      server.close();
    }
  },
);
