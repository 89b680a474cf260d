import KsqldbClient from "ksqldb-client";
import { click, createClicks, expect, test, watchClicks } from "./fixtures";

test("the npm package ksqldb-client works with the embedded engine", async ({ workbench }) => {
  const authorization = { username: "anyone", password: workbench.token };
  const client = new KsqldbClient({ host: "http://127.0.0.1", port: workbench.printed.port, authorization });
  Object.assign(client, { authorization }); // It sends no password unless it finds one here too.
  await client.connect();
  expect(await client.executeStatement(createClicks)).toMatchObject({ status: 200 });
  await client.executeStatement("CREATE TABLE sums AS SELECT k, SUM(n) AS total FROM clicks GROUP BY k;");
  expect(await client.listStreams()).toContainEqual(expect.objectContaining({ name: "CLICKS" }));
  expect(await client.listTables()).toMatchObject([{ name: "SUMS" }]);
  expect(await client.listTopics()).toContainEqual(expect.objectContaining({ name: "clicks" }));
  expect(await client.listQueries()).toMatchObject([{ sinks: ["SUMS"] }]);
  expect(await client.describeSource("sums")).toMatchObject({ fields: [{ name: "K" }, { name: "TOTAL" }] });
  expect(await client.query("SELECT nope FROM clicks;")).toMatchObject({ status: 400, error: { error_code: 40001 } });

  // It takes each data frame for one row, and these are all there when the query starts.
  const backlog = Array.from({ length: 200 }, (_, n) => ({ K: "a", N: n }));
  await workbench.execute(backlog.map(({ K, N }) => click(K, N)).join(""));
  const rows: unknown[] = [];
  let queryId = "";
  const fromEarliest = { streamsProperties: {}, properties: { "auto.offset.reset": "earliest" } };
  const following = client.streamQuery(
    watchClicks,
    (data) => {
      queryId = data.metadata.queryId ?? "";
      rows.push(...(data.rows ?? []));
    },
    fromEarliest,
  );
  expect(await client.insertInto("clicks", { k: "b", n: 7 })).toMatchObject({ data: { rows: [{ status: "ok" }] } });
  expect(await client.insertInto("clicks", { n: 8 })).toMatchObject({ error: { error_code: 40000 } });
  await expect.poll(() => rows).toEqual([...backlog, { K: "b", N: 7 }]);
  expect(await client.terminatePushQuery(queryId)).toMatchObject({ status: 200 });
  expect(await following).toMatchObject({ status: 200 });

  expect((await client.query("SELECT * FROM sums WHERE k = 'b';")).data?.rows).toEqual([{ K: "b", TOTAL: 7 }]);
  await client.disconnect();
});
