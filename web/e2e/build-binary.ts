import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Builds the workbench, unless WORKBENCH_BINARY names one. */
export default function buildBinary(): (() => void) | undefined {
  if (process.env.WORKBENCH_BINARY) return undefined;
  const folder = mkdtempSync(join(tmpdir(), "workbench-binary-"));
  process.env.WORKBENCH_BINARY = join(folder, "workbench");
  const root = join(import.meta.dirname, "../..");
  execFileSync("go", ["build", "-o", process.env.WORKBENCH_BINARY, "./cmd/workbench"], { cwd: root, stdio: "inherit" });
  return () => rmSync(folder, { recursive: true });
}
