/** Statements for a lineage of the given size, a multiple of 20. A third of its queries are joins. */
export function estate(nodes: number): string {
  let seed = 1;
  const any = (names: string[]) => {
    seed = (seed * 48271) % 2147483647;
    return names[seed % names.length];
  };
  const numbers = (length: number) => Array.from({ length }, (_, i) => i);
  const streams = numbers(nodes / 20).map((i) => `s${i}`);
  const topic = (name: string) => `WITH (KAFKA_TOPIC='${name}', VALUE_FORMAT='JSON', PARTITIONS=1);`;
  const statements = streams.map((name) => `CREATE STREAM ${name} (k STRING KEY, n INT) ${topic(name)}`);
  for (const i of numbers((nodes * 3) / 10)) {
    const left = any(streams);
    const right = any(streams.filter((name) => name !== left));
    const join = i % 3 === 0 ? `JOIN ${right} b WITHIN 1 SECOND GRACE PERIOD 0 SECONDS ON a.k = b.k` : "";
    statements.push(`CREATE STREAM d${i} AS SELECT a.k AS k, a.n AS n FROM ${left} a ${join};`);
    streams.push(`d${i}`);
  }
  return statements.join("\n");
}
