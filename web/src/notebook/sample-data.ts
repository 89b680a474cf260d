import { offerSampleData } from "../samples/dialog";
import type { CellList } from "./cell-list";

/** The route of the form. A page that is read-only has none. */
export function samplesRoute(): string | undefined {
  return document.querySelector<HTMLElement>("[data-samples]")?.dataset.samples;
}

export function addSampleData(cells: CellList, position: number): Promise<void> {
  return offerSampleData(samplesRoute() ?? "", (written) => {
    const added = written.map(({ text, attrs = {} }, i) =>
      cells.insert(position + i, { kind: "sql", text, attrs, origin: "" }),
    );
    added[0]?.edit();
  });
}
