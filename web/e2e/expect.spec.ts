import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { cell, choose, expect, expectRows, failingRequests, fence, open, press, test } from "./fixtures";

const create = `CREATE STREAM s (k STRING KEY, n BIGINT, d DECIMAL(24, 2), t STRING, o STRUCT<seen TIMESTAMP, m MAP<STRING, DOUBLE>>)
  WITH (KAFKA_TOPIC='s', VALUE_FORMAT='JSON', PARTITIONS=1);`;

const insert = `INSERT INTO s VALUES ('a', 9007199254740993, 1234567890123456789012.50, ' x | *y* \\
z', STRUCT(seen := CAST('2026-10-14T14:32:00.001' AS TIMESTAMP), m := MAP('b|"' := 1.5E0, 'a' := 1.0E10)));
INSERT INTO s (k, t) VALUES ('a', 'NULL');
INSERT INTO s (k, t) VALUES ('b', '');`;

test(
  "what the page pins, the test command accepts; the rest is refused",
  failingRequests,
  async ({ page, workbench }, info) => {
    await open(
      page,
      workbench,
      fence(create),
      fence("SELECT * FROM s EMIT CHANGES;"),
      "Prose stays.\n",
      fence("SELECT COUNT(*) AS n FROM s GROUP BY k EMIT CHANGES;"),
      fence(insert),
      fence("SHOW STREAMS;"),
      fence("SELECT EXPLODE(GENERATE_SERIES(1, 400)) AS n FROM s EMIT CHANGES;", "from=earliest"),
      fence("SELECT nothing FROM s;"),
    );
    await press(page, "Run all");
    await expect(cell(page, 6)).toContainText("no column NOTHING");
    const [feed, counts] = [cell(page, 1), cell(page, 2)];
    const pin = async (which: typeof feed, outcome: string) => {
      await choose(which, "Pin as expected");
      await expect(page.locator(".toast")).toContainText(outcome);
    };
    await expect(feed).toContainText("3 rows");
    await pin(feed, "Pinned");
    await expectRows(counts, [["2"], ["1"]]);
    await counts.getByRole("tab", { name: "Changes" }).click();
    await pin(counts, "its changes cannot be pinned");
    await counts.getByRole("tab", { name: "Table" }).click();
    await pin(counts, "Pinned");
    await pin(cell(page, 4), "Only the result of a SELECT can be pinned");
    await expect(cell(page, 5)).toContainText("1,200 rows");
    await pin(cell(page, 5), "it has 1200 rows, and the limit is 1000");
    await pin(cell(page, 6), "The cell failed");

    await expect.poll(() => workbench.read("test.md")).toMatch(/\|\n\nProse stays\..*<!-- expect -->/s);
    const file = info.outputPath("pinned.md");
    const check = (text: string) => {
      writeFileSync(file, text.replace("nothing", "n"));
      return spawnSync(process.env.WORKBENCH_BINARY ?? "", ["test", file], { encoding: "utf8" }).stdout;
    };
    expect(check(workbench.read("test.md"))).toBe("2 passed, 0 failed\n");
    expect(check(workbench.read("test.md").replace("| 9007199254740993", "| 9007199254740992"))).toMatch(
      /1 passed, 1 failed\n$/,
    );
  },
);
