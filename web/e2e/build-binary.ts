import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const programs = {
  WORKBENCH_BINARY: "./cmd/workbench",
  FAKE_CLUSTER_BINARY: "./cmd/workbench/internal/fakecluster",
};

/** Builds each program, unless its variable names one. */
export default function buildBinaries(): () => void {
  const folder = mkdtempSync(join(tmpdir(), "workbench-binary-"));
  const root = join(import.meta.dirname, "../..");
  // As `make build` does, so that its compiled packages serve here too.
  const env = { ...process.env, CGO_ENABLED: "0" };
  for (const [variable, source] of Object.entries(programs)) {
    if (process.env[variable]) continue;
    const binary = join(folder, variable.toLowerCase());
    execFileSync("go", ["build", "-trimpath", "-o", binary, source], { cwd: root, env, stdio: "inherit" });
    process.env[variable] = binary;
  }
  return () => rmSync(folder, { recursive: true });
}
