import { asShown } from "../grid/copy";
import type { Param } from "../live/messages";
import type { Cell } from "../notebook/cell";
import type { CellData } from "../notebook/document";
import { ProseCell } from "../notebook/prose-cell";
import { SqlCell } from "../notebook/sql-cell";
import type { Output } from "../results/host";
import { zone } from "../zone";

/** A notebook and its results at one moment. Live rows go on changing, and this does not. */
export interface Report {
  path: string;
  title: string;
  /** Says when, where and with which parameters the results were got. */
  provenance: string;
  cells: ReportCell[];
}

export interface ReportCell extends CellData {
  /** A copy of the rendered prose. */
  prose?: HTMLElement;
  outputs: Output[];
  /** Why the outputs may not be what the text would give. */
  caveat?: string;
}

export function reportOf(path: string, cells: Cell[], params: Param[], connection: string): Report {
  const values = params.map(({ name, value }) => `${name} = ${value}`).join(", ");
  const moment = `${zone.format(Date.now())?.slice(0, 19)} ${zone.name}`;
  return {
    path,
    title: document.querySelector(".topbar h1")?.textContent ?? path,
    provenance: `Results from ${connection}, as of ${moment}${values && `, with ${values}`}.`,
    cells: cells.map(reportCell),
  };
}

function reportCell(cell: Cell): ReportCell {
  if (!(cell instanceof SqlCell)) {
    const prose = cell instanceof ProseCell ? (cell.prose.cloneNode(true) as HTMLElement) : undefined;
    return { ...cell.data, prose, outputs: [] };
  }
  const outputs = cell.runner.outputs().map((output) => ({ ...output, tables: output.tables.map(asShown) }));
  const caveat =
    cell.state && cell.stale ? "These results are of an earlier text, or of a part of this one." : undefined;
  return { ...cell.data, outputs: withoutRepeats(outputs), caveat };
}

/** A script of a thousand inserts has one thing to say. */
function withoutRepeats(outputs: Output[]): Output[] {
  const series: { output: Output; count: number }[] = [];
  for (const output of outputs) {
    const last = series.at(-1);
    const bare = output.tables.length === 0 && output.texts.length === 0;
    if (last && bare && output.message && output.message === last.output.message) last.count++;
    else series.push({ output, count: 1 });
  }
  return series.map(({ output, count }) =>
    count > 1 ? { ...output, message: `${output.message} (${count} times)` } : output,
  );
}
