import type { Locator, Page } from "@playwright/test";
import { audit } from "./audit";
import { command, expect, failingRequests, fence, keys, open, press, test } from "./fixtures";
import type { Workbench } from "./workbench";

const createCars = `CREATE STREAM cars (id BIGINT KEY, model STRING, price DECIMAL(10,2), sold DATE)
  WITH (KAFKA_TOPIC='cars', VALUE_FORMAT='JSON', PARTITIONS=1);`;

async function drop(on: Locator, name: string, text: string): Promise<void> {
  const dataTransfer = await on.page().evaluateHandle(
    (file) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([file.text], file.name));
      return transfer;
    },
    { name, text },
  );
  await on.dispatchEvent("dragover", { dataTransfer });
  await on.dispatchEvent("drop", { dataTransfer });
}

function dialogOf(page: Page): Locator {
  return page.getByRole("dialog", { name: "Import a file" });
}

function firstRow(dialog: Locator): Locator {
  return dialog.locator("tbody tr").first().locator("td");
}

/** Each row as the server spells it, which keeps every digit. */
async function pull(workbench: Workbench, sql: string): Promise<string[]> {
  const response = await fetch(workbench.url("/query-stream"), {
    method: "POST",
    headers: { Authorization: `Bearer ${workbench.token}` },
    body: JSON.stringify({ sql }),
  });
  return (await response.text()).trim().split("\n").slice(1);
}

async function auditBothThemes(page: Page): Promise<void> {
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await audit(page);
  }
}

test("a spreadsheet's file, dropped on a stream, is mapped, questioned and imported", async ({ page, workbench }) => {
  await workbench.execute(createCars);
  await open(page, workbench, fence("SHOW STREAMS;"));
  const file = [
    "Sales in spring;;;",
    "Id;Make;Price;Sold",
    "9007199254740993;<b>Škoda</b>;12.500,50;01/02/2024",
    "2;Fiat;ask;03/04/2024",
    "3;Opel;7,25;05/04/2024",
  ];
  await drop(page.locator("ksql-catalog").getByText("CARS"), "sales.csv", file.join("\r\n"));
  const dialog = dialogOf(page);
  await expect(dialog).toContainText("1 February 2024 with the day first, and 2 January 2024 with the month first");
  await expect(dialog).toContainText('Line 4, Price: "ask" is not a number');
  await expect(dialog.getByRole("button", { name: "Import", exact: true })).toBeDisabled();
  await auditBothThemes(page);

  await expect(dialog.getByLabel("Encoding")).toBeHidden();
  await press(dialog, "Day first");
  await press(dialog, "Leave it out");
  await dialog.getByLabel("Column for Make").selectOption("MODEL");
  await dialog.getByLabel("Row time").selectOption("Sold");
  await expect(firstRow(dialog)).toHaveText(["9007199254740993", "<b>Škoda</b>", "12500.50", "2024-02-01"]);
  expect(await pull(workbench, "SELECT * FROM cars;")).toEqual([]);
  await press(dialog, "Import");
  await expect(dialog.getByRole("alert")).toContainText("Imported 2 rows into the stream CARS.");
  await audit(page);
  expect(await pull(workbench, "SELECT ROWTIME, * FROM cars;")).toEqual([
    '[1706745600000,9007199254740993,"<b>Škoda</b>",12500.50,"2024-02-01"]',
    '[1712275200000,3,"Opel",7.25,"2024-04-05"]',
  ]);
});

test("a table is created from a file in another encoding, by keyboard", async ({ page, workbench }) => {
  await open(page, workbench, fence("SHOW TABLES;"));
  await command(page, "import a csv");
  const dialog = dialogOf(page);
  const chooser = page.waitForEvent("filechooser");
  await expect(dialog.getByRole("button", { name: "Choose a file" })).toBeFocused();
  await audit(page);
  await keys(page, "Enter");
  const buffer = Buffer.from("Part no\tName\tWeight\n7\tcafé\t1.5\n8\tnaïve\t2\n", "latin1");
  await (await chooser).setFiles({ name: "Spare parts.tsv", mimeType: "text/plain", buffer });

  await expect(dialog).toContainText("Line 2: the text is not UTF-8");
  await expect(dialog.getByLabel("Into")).toBeFocused();
  await keys(page, "ArrowDown");
  await dialog.getByRole("button", { name: "Western European" }).press("Enter");
  await expect(dialog).toContainText("A table needs a key");
  await dialog.getByLabel("Part no is a key").press("Space");
  const type = dialog.getByLabel("Type of Weight");
  await expect(type).toHaveValue("DOUBLE");
  await type.fill("decimal(6,2)");
  await type.press("Enter");
  await expect(firstRow(dialog)).toHaveText(["7", "café", "1.50"]);
  await expect(type).toBeFocused();
  await dialog.getByRole("button", { name: "Options" }).press("Enter");
  await dialog.getByText("The statement that creates it").press("Enter");
  await expect(dialog.locator("pre")).toContainText("PART_NO BIGINT PRIMARY KEY");
  await auditBothThemes(page);

  await dialog.getByRole("button", { name: "Import", exact: true }).press("Enter");
  await expect(dialog.getByRole("alert")).toContainText("Created the table SPARE_PARTS and imported 2 rows.");
  await keys(page, "Enter");
  await expect(page.locator("ksql-catalog")).toContainText("SPARE_PARTS");
  await workbench.execute("CREATE TABLE parts AS SELECT * FROM spare_parts;");
  expect(await pull(workbench, "SELECT * FROM parts;")).toEqual(['[7,"café",1.50]', '[8,"naïve",2.00]']);
});

test("a bad row past the preview keeps every row out", async ({ page, workbench }) => {
  await workbench.execute(createCars);
  await open(page, workbench, fence("SHOW STREAMS;"));
  const rows = Array.from({ length: 10_500 }, (_, id) => `{"id": ${id === 10_400 ? '"x"' : id}}`);
  await drop(page.locator("ksql-catalog").getByText("CARS"), "cars.jsonl", rows.join("\n"));
  const dialog = dialogOf(page);
  await expect(dialog).toContainText("Checked the first 10,000 rows");
  await press(dialog, "Import");
  await expect(dialog).toContainText('Line 10,401, id: "x" is not a number');
  expect(await pull(workbench, "SELECT * FROM cars;")).toEqual([]);
});

test("on a server an import asks first, and Stop says how many rows are in", async ({ page, launch }) => {
  const server = await launch();
  await open(page, await launch("--ksqldb", `http://anyone:${server.token}@${server.printed.host}`), "Prose.");
  const total = 300_000;
  await drop(page.locator("main"), "counts.csv", `n\n${Array.from({ length: total }, (_, n) => n).join("\n")}`);
  const dialog = dialogOf(page);
  await press(dialog, "Import");
  // The page presses Stop itself, so that a slow test runner cannot miss the moment.
  await dialog.evaluate((element) => {
    const status = element.querySelector(".status") as Element;
    const stop = () =>
      status.textContent?.startsWith("Writing") && element.querySelector<HTMLElement>(".stop")?.click();
    const watcher = new MutationObserver(() => stop() === undefined && watcher.disconnect());
    watcher.observe(status, { childList: true });
  });
  await press(page.getByRole("dialog", { name: "Import into COUNTS?" }), "Import");
  const ending = dialog.getByRole("alert");
  await expect(ending).toContainText("The import was stopped", { timeout: 30_000 });
  const written = Number((await ending.textContent())?.match(/the first ([\d,]+)/)?.[1]?.replaceAll(",", "") ?? 0);
  expect((await pull(server, "SELECT n FROM counts;")).length).toBe(written);

  await press(dialog, "Import the rest");
  await expect(ending).toContainText("Imported", { timeout: 30_000 });
  const all = await pull(server, "SELECT n FROM counts;");
  expect([all.length, all.findIndex((row, n) => row !== `[${n}]`)]).toEqual([total, -1]);
});

test(
  "a workbench that is gone is named, and a read-only one offers no import",
  failingRequests,
  async ({ page, launch }) => {
    const workbench = await launch();
    await open(page, workbench, "Prose.");
    await workbench.stop();
    await drop(page.locator("main"), "a.csv", "n\n1\n");
    await expect(dialogOf(page)).toContainText("The workbench does not answer.");
    await workbench.start();
    await press(dialogOf(page), "Retry");
    await expect(firstRow(dialogOf(page))).toHaveText(["1"]);

    await open(page, await launch("--read-only"), "Prose.");
    await drop(page.locator("ksql-catalog"), "a.csv", "n\n1\n");
    await page.keyboard.press("ControlOrMeta+k");
    await page.keyboard.type("import a csv");
    await expect(page.locator("#picker")).toContainText("Nothing matches.");
  },
);
