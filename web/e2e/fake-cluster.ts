import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { test as base } from "./fixtures";

type Bytes = string | Uint8Array;

/** What another program does to a topic. cmd/workbench/internal/fakecluster documents the parts. */
export interface Command {
  topic?: string;
  partitions?: number;
  settings?: Record<string, string>;
  records?: { partition?: number; key?: Bytes; value?: Bytes }[];
  transaction?: "commit" | "abort";
  group?: string;
  reads?: number;
  leave?: boolean;
  stop?: boolean;
}

/** A Kafka broker and a Schema Registry, both fakes. */
export class FakeCluster {
  kafka = "";
  registry = "";
  readonly #process: ChildProcessWithoutNullStreams = spawn(process.env.FAKE_CLUSTER_BINARY ?? "");
  readonly #lines = createInterface(this.#process.stdout)[Symbol.asyncIterator]();

  /** Those that point a workbench at it. */
  get flags(): string[] {
    return ["--kafka", this.kafka, "--schema-registry", this.registry];
  }

  async start(): Promise<void> {
    Object.assign(this, JSON.parse((await this.#lines.next()).value));
  }

  async run(...commands: Command[]): Promise<void> {
    const base64 = (bytes?: Bytes) => bytes && Buffer.from(bytes).toString("base64");
    for (const command of commands) {
      const records = command.records?.map((r) => ({ ...r, key: base64(r.key), value: base64(r.value) }));
      this.#process.stdin.write(`${JSON.stringify({ ...command, records })}\n`);
      const { value = "it has ended" } = await this.#lines.next();
      if (value) throw new Error(`the fake cluster failed: ${value}`);
    }
  }

  /** Resolves to the bytes that a record of the schema begins with. */
  async register(subject: string, schema: string, schemaType = "AVRO"): Promise<number[]> {
    const body = JSON.stringify({ schema, schemaType });
    const response = await fetch(`${this.registry}/subjects/${subject}/versions`, { method: "POST", body });
    if (!response.ok) throw new Error(await response.text());
    return [0, 0, 0, 0, (await response.json()).id];
  }

  async remove(): Promise<void> {
    if (this.#process.kill()) await once(this.#process, "exit");
  }
}

export const test = base.extend<{ cluster: FakeCluster }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  cluster: async ({}, use) => {
    const cluster = new FakeCluster();
    await cluster.start();
    await use(cluster);
    await cluster.remove();
  },
});
