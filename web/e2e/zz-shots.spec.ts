import { cell, expect, fence, open, press, test } from "./fixtures";
test("shots", async ({ page, workbench }) => {
  test.setTimeout(120000);
  await page.setViewportSize({ width: 1440, height: 900 });
  await workbench.execute(`CREATE STREAM pageviews (viewtime BIGINT, userid VARCHAR, pageid VARCHAR) WITH (kafka_topic='pageviews', value_format='JSON', partitions=1, timestamp='viewtime');
  CREATE TABLE users (userid VARCHAR PRIMARY KEY, regionid VARCHAR) WITH (kafka_topic='users', value_format='JSON', partitions=1);
  CREATE TABLE regions (id VARCHAR PRIMARY KEY, label VARCHAR) WITH (kafka_topic='regions', value_format='JSON', partitions=1);
  CREATE STREAM clicks (userid VARCHAR, button VARCHAR) WITH (kafka_topic='clicks', value_format='JSON', partitions=1);
  INSERT INTO users (ROWTIME, userid, regionid) VALUES (1,'a','r1');
  INSERT INTO pageviews VALUES (1000000,'a','/'); INSERT INTO pageviews VALUES (1000001,'b','/'); INSERT INTO pageviews VALUES (1000002,'a','/healthz'); INSERT INTO pageviews VALUES (5,'a','/x');
  SET 'auto.offset.reset'='earliest';\nCREATE TABLE views_by_region AS SELECT u.regionid, COUNT(*) AS views, COUNT_DISTINCT(p.userid) AS visitors\nFROM pageviews p JOIN users u ON p.userid = u.userid\nWINDOW TUMBLING (SIZE 1 MINUTE, GRACE PERIOD 10 SECONDS) WHERE p.pageid != '/healthz' GROUP BY u.regionid;
  CREATE STREAM wide AS SELECT * FROM pageviews p JOIN clicks c WITHIN 1 MINUTE ON p.userid = c.userid JOIN users u ON p.userid = u.userid JOIN regions r ON u.regionid = r.id;
  CREATE TABLE tt AS SELECT * FROM users u JOIN regions r ON u.regionid = r.id;`);
  const ids = ((await workbench.execute("SHOW QUERIES;"))[0]!.queries as any[]).map((q) => q.id);
  await page.goto(workbench.url(`/connections/embedded/flow?token=${workbench.token}`));
  await page.getByRole("button", { name: /CTAS_VIEWS/ }).click();
  await page.getByRole("tab", { name: "Plan" }).click();
  await page.waitForTimeout(2500);
  await page.screenshot({ path: "/tmp/plan-a.png" });
  await page.getByRole("button", { name: /^Join/ }).click();
  await page.screenshot({ path: "/tmp/plan-b.png" });
  for (const i of [1,2]) {
  await page.goto(workbench.url(`/connections/embedded/queries/${ids[i]}`));
  await page.getByRole("tab", { name: "Plan" }).click();
  await page.getByRole("button", { name: /^Join/ }).first().click();
  await page.waitForTimeout(1500);
  await page.screenshot({ path: `/tmp/plan-${i}.png` });
  }
});
