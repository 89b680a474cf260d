import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

function chromium(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  const found = process.env.CHROMIUM ?? candidates.find(existsSync);
  if (!found) throw new Error("Chromium is not on the PATH. Install it, or set CHROMIUM to its executable.");
  return found;
}

export default defineConfig({
  testDir: "e2e",
  globalSetup: "./e2e/build-binary.ts",
  fullyParallel: true,
  forbidOnly: true,
  workers: 2,
  // Tests wait for conditions. These limits are only for a busy machine to fit in.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: { viewport: { width: 1440, height: 900 }, launchOptions: { executablePath: chromium() } },
});
