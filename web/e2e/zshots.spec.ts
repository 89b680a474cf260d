import { cell, expect, fence, open, press, test } from "./fixtures";

test("shots", async ({ page, workbench }) => {
  test.setTimeout(120000);
  const t0 = Math.floor(Date.now() / 300000) * 300000 - 900000;
  const r = (c: string, n: number) =>
    Array.from(
      { length: n },
      (_, i) => `INSERT INTO ratings (userid, stars, channel, message) VALUES ('User_${i}', ${i % 5}, '${c}', 'meh');`,
    ).join("");
  const o = (t: number) => `INSERT INTO orders (ROWTIME, currency, amount) VALUES (${t0 + t * 1000}, 'EUR', 5);`;
  await workbench.execute(`CREATE STREAM ratings (userid STRING, stars INT, channel STRING, message STRING) WITH (KAFKA_TOPIC='ratings', VALUE_FORMAT='JSON', PARTITIONS=1);
  CREATE STREAM raw (v STRING) WITH (KAFKA_TOPIC='ratings', VALUE_FORMAT='KAFKA'); INSERT INTO raw VALUES ('{n:1}');
  CREATE STREAM orders (currency STRING, amount INT) WITH (KAFKA_TOPIC='orders', VALUE_FORMAT='JSON', PARTITIONS=1);
  CREATE TABLE users (k STRING PRIMARY KEY, name STRING) WITH (KAFKA_TOPIC='users', VALUE_FORMAT='JSON', PARTITIONS=1);
  ${r("ios", 12)}${r("android", 7)}${r("web", 3)}${[10, 20, 310, 340, 610, 679].map(o).join("")} INSERT INTO users VALUES ('EUR','x');`);
  await open(
    page,
    workbench,
    ...[
      "SELECT userid, stars, message FROM ratings\nWHERE channel = 'iOS' AND stars <= 2 EMIT CHANGES;",
      "SELECT currency, FROM_UNIXTIME(windowstart) AS started, COUNT(*) AS placed\nFROM orders WINDOW TUMBLING (SIZE 5 MINUTES, GRACE PERIOD 30 SECONDS)\nGROUP BY currency EMIT FINAL;",
      "SELECT currency, COUNT(*) FROM orders WINDOW HOPPING (SIZE 30 MINUTES, ADVANCE BY 20 MINUTES) GROUP BY currency EMIT FINAL;",
      "SELECT amount, name FROM orders LEFT JOIN users ON currency = k EMIT CHANGES LIMIT 2;",
      "CREATE STREAM big AS SELECT * FROM orders WHERE amount > 9;",
    ].map((s) => fence(s, "from=earliest")),
  );
  await page.setViewportSize({ width: 1440, height: 2300 });
  await page.emulateMedia({ colorScheme: "dark" });
  await press(page, "Run all");
  await press(cell(page, 4), "Funnel");
  await press(cell(page, 0), "See samples: Filtered out");
  await expect(cell(page, 3)).toContainText("never matched");
  await page.waitForTimeout(1500);
  await page.screenshot({ path: "/tmp/why-1440.png" });
  await page.setViewportSize({ width: 800, height: 2700 });
  await page.emulateMedia({ colorScheme: "light" });
  await press(cell(page, 3), "Details");
  await press(cell(page, 0), "Hide samples: Filtered out");
  await page.waitForTimeout(1200);
  await page.screenshot({ path: "/tmp/why-800.png" });
  const [l] = await workbench.execute("SHOW QUERIES;");
  await press(cell(page, 0), "See samples: Not decoded");
  const [tab] = await Promise.all([
    page.context().waitForEvent("page"),
    cell(page, 0)
      .getByRole("link", { name: /offset 0/ })
      .click(),
  ]);
  await tab.waitForTimeout(3000);
  await tab.screenshot({ path: "/tmp/why-topic.png" });
});

import { recorded, test as t2 } from "./replay";

t2("real", async ({ page, replaying }) => {
  const [q, s, b] = ["catalog/show-queries", "catalog/show-extended", "push/bad-record"].map(recorded);
  const [id, loggedId] = ["transient_S_2261180256065392901", "transient_S_1866304571561162783"];
  const workbench = await replaying((sql) => {
    const log = b?.(sql.replace(id, loggedId));
    if (log) return { ...log, chunks: [log.chunks.join("").replaceAll(loggedId, id)] };
    return q?.(sql.replaceAll("`", "").replace(/;?$/, ";")) ?? s?.(sql);
  });
  await page.setViewportSize({ width: 1440, height: 520 });
  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto(workbench.url(`/connections/ksqldb/queries/${id}?token=${workbench.token}&tab=funnel`));
  await press(page, "Search the processing log");
  await expect(page.getByRole("main")).toContainText("Failed to des");
  await page.screenshot({ path: "/tmp/why-real.png" });
});
