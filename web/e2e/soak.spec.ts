// `make soak` runs these at full size, and docs/performance.md records what they print. Otherwise they are scaled down.
import { once } from "node:events";
import { get } from "node:http";
import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, failingRequests, fence } from "./fixtures";
import { expectState, makeLink, onCluster, openScreen, panel, test } from "./screen-fixtures";
import type { Workbench } from "./workbench";

const full = process.env.SOAK === "full";
const crowd = full ? { viewers: 1000, seconds: 120 } : { viewers: 100, seconds: 4 };
const long = full
  ? { seconds: 1200, keysPerSecond: 200, restarts: 6 }
  : { seconds: 32, keysPerSecond: 2500, restarts: 2 };

/** Each row that goes into SEEDS becomes so many events, whose ids never repeat. */
const pipeline = `
CREATE STREAM seeds (serial BIGINT, amount INT) WITH (KAFKA_TOPIC='seeds', VALUE_FORMAT='JSON', PARTITIONS=1);
CREATE STREAM sown AS SELECT serial, EXPLODE(GENERATE_SERIES(1, amount)) AS i FROM seeds;
CREATE STREAM events AS SELECT serial * 10000 + i AS id, 'zone-' + CAST(i % 5 AS STRING) AS area, i AS n FROM sown;
CREATE TABLE by_id AS SELECT id, SUM(n) AS n FROM events GROUP BY id;
CREATE TABLE by_area AS SELECT area, COUNT(*) AS n FROM events GROUP BY area;`;

const windowed = (what: string) =>
  `SELECT area, ${what} AS n FROM events WINDOW TUMBLING (SIZE 5 SECONDS) GROUP BY area EMIT CHANGES;`;

/** Sows twice a second, except while the source is down, until the function that it returns is called. */
function sow(source: Workbench, perSecond: number): () => void {
  let serial = 0;
  const insert = () => source.execute(`INSERT INTO seeds VALUES (${serial++}, ${perSecond / 2});`).catch(() => {});
  const timer = setInterval(insert, 500);
  return () => clearInterval(timer);
}

async function metricsOf(workbench: Workbench) {
  const reply = await fetch(workbench.url("/metrics"), { headers: { Authorization: `Bearer ${workbench.token}` } });
  const text = await reply.text();
  const value = (name: string) => Number(text.match(new RegExp(`^${name} (.*)`, "m"))?.[1]);
  return {
    megabytes: Math.round(value("process_resident_memory_bytes") / 1e6),
    cpuSeconds: value("process_cpu_seconds_total"),
    goroutines: value("go_goroutines"),
    viewers: value("workbench_screen_viewers"),
  };
}

/** A display that takes all that it is sent, and draws none of it. */
async function view(link: string): Promise<Socket> {
  const headers = {
    Connection: "Upgrade",
    Upgrade: "websocket",
    "Sec-WebSocket-Version": 13,
    "Sec-WebSocket-Key": btoa("0123456789abcdef"),
  };
  const [, socket] = await once(get(`${link}/watch`, { headers }), "upgrade");
  const frame = (opcode: number, text = "") =>
    Buffer.from([0x80 | opcode, 0x80 | text.length, 0, 0, 0, 0, ...Buffer.from(text)]);
  socket.resume().write(frame(1, "{}"));
  const pongs = setInterval(() => socket.write(frame(10)), 3000);
  return socket.on("close", () => clearInterval(pongs));
}

test("a crowd of viewers costs one query a panel, and little memory", async ({ page, workbench }) => {
  test.setTimeout((crowd.seconds + 120) * 1000);
  await workbench.execute(pipeline);
  const panels = [
    ...["COUNT(*)", "SUM(n)", "MAX(n)", "AVG(n)"].map((what) => fence(windowed(what), "view=number")),
    ...["MIN(n)", "COUNT_DISTINCT(n)", "SUM(n * 2)"].map((what) => fence(windowed(what), "view=line")),
    fence("SELECT * FROM by_area EMIT CHANGES;", "view=bar"),
    fence("SELECT area, MAX(id) AS newest FROM events GROUP BY area EMIT CHANGES;"),
    fence("SELECT * FROM by_id EMIT CHANGES;"),
    fence("SELECT * FROM events WHERE n = 1 EMIT CHANGES;"),
    fence("SELECT * FROM events EMIT CHANGES;", "title=Events"),
  ];
  workbench.write("wall.md", panels.join("\n"));
  const link = await makeLink(workbench, {});
  const idle = await metricsOf(workbench);
  const stop = sow(workbench, 100);
  await page.goto(link);
  const sockets = await Promise.all(Array.from({ length: crowd.viewers - 1 }, () => view(link)));

  const samples = [];
  for (let second = 0; second < crowd.seconds; second++)
    samples.push(await sleep(1000).then(() => metricsOf(workbench)));
  await expectState(panel(page, "Events"), "Live");
  const [last, sent] = [await metricsOf(workbench), sockets.map(({ bytesRead }) => bytesRead)];
  const figures = {
    viewers: last.viewers,
    queries: (await workbench.pushQueries()).length,
    idleMB: idle.megabytes,
    peakMB: Math.max(...samples.map(({ megabytes }) => megabytes)),
    cores: Number(((last.cpuSeconds - idle.cpuSeconds) / crowd.seconds).toFixed(2)),
    leastKBPerViewer: Math.round(Math.min(...sent) / 1000),
    mostKBPerViewer: Math.round(Math.max(...sent) / 1000),
  };
  if (full) console.table(figures);
  expect(figures).toMatchObject({ viewers: crowd.viewers, queries: 12 });
  expect(figures.peakMB).toBeLessThan(200);
  expect(figures.leastKBPerViewer).toBeGreaterThan(figures.mostKBPerViewer / 2);
  stop();
  for (const socket of sockets) socket.destroy();
});

test(
  "with keys that never repeat and a source that restarts, memory levels off",
  failingRequests,
  async ({ page, launch }) => {
    test.setTimeout((long.seconds + 240) * 1000);
    const source = await launch();
    await source.execute(pipeline);
    const workbench = await launch(...onCluster(source));
    const before = await metricsOf(workbench);
    const stop = sow(source, long.keysPerSecond);
    await openScreen(
      page,
      workbench,
      fence(windowed("COUNT(*)"), "view=line"),
      fence("SELECT ROWTIME, n FROM events EMIT CHANGES;", "view=area"),
      fence("SELECT id, COUNT(*) AS n FROM events GROUP BY id EMIT CHANGES;", "view=bar"),
      fence("SELECT * FROM by_id EMIT CHANGES;", "title=Table"),
      fence("SELECT * FROM by_area;", "view=number refresh=1s"),
    );
    const devtools = await page.context().newCDPSession(page);
    const retained = async () => {
      await devtools.send("HeapProfiler.collectGarbage");
      const asked = [devtools.send("Runtime.getHeapUsage"), devtools.send("Memory.getDOMCounters")] as const;
      const [{ usedSize }, { nodes, jsEventListeners: listeners }] = await Promise.all(asked);
      return { browserMB: Math.round(usedSize / 1e5) / 10, nodes, listeners };
    };
    const sample = async () => {
      // The page goes on drawing between a collection and the count, so the lowest of a few has the least garbage in it.
      const looks = [await retained(), await retained(), await retained()];
      const least = (name: keyof (typeof looks)[0]) => Math.min(...looks.map((look) => look[name]));
      const { megabytes: serverMB, goroutines } = await metricsOf(workbench);
      return {
        serverMB,
        goroutines,
        browserMB: least("browserMB"),
        nodes: least("nodes"),
        listeners: least("listeners"),
      };
    };

    const [perQuarter, began] = [full ? 30 : 4, Date.now()];
    const count = 4 * perQuarter;
    const samples: Awaited<ReturnType<typeof sample>>[] = [];
    for (let i = 1; i <= count; i++) {
      await sleep(began + (i * long.seconds * 1000) / count - Date.now());
      samples.push(await sample());
      if (i % (count / long.restarts) === count / long.restarts / 2)
        await source.stop("SIGKILL").then(() => source.start());
    }
    stop();
    const quarters = [0, 1, 2, 3].map((q) => {
      const peak = (name: keyof (typeof samples)[0]) =>
        Math.max(...samples.slice(q * perQuarter, (q + 1) * perQuarter).map((one) => one[name]));
      return {
        serverMB: peak("serverMB"),
        goroutines: peak("goroutines"),
        browserMB: peak("browserMB"),
        nodes: peak("nodes"),
        listeners: peak("listeners"),
      };
    });
    if (full) console.table(quarters);
    const [, early, , late] = quarters;
    for (const name of ["serverMB", "browserMB", "nodes", "listeners"] as const) {
      expect(late?.[name], name).toBeLessThan(1.3 * Math.max(early?.[name] ?? 0, quarters[0]?.[name] ?? 0));
    }
    await expectState(panel(page, "Table"), /Live|Quiet/);
    await expect(panel(page, "Table")).toContainText("of 10,000 rows");

    await page.context().close();
    await expect.poll(() => source.pushQueries()).toEqual([]);
    await source.stop(); // Or its idle connections would take half a minute to go.
    await expect.poll(async () => (await metricsOf(workbench)).goroutines).toBeLessThanOrEqual(before.goroutines);
    if (full) console.table({ goroutinesBefore: before.goroutines, after: (await metricsOf(workbench)).goroutines });
  },
);
