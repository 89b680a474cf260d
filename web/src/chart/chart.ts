import { h } from "../dom";
import type { RowStore } from "../grid/store";
import type { Header } from "../live/messages";
import type { Fence, Picture } from "../results/host";

const chartViews = ["line", "area", "bar", "number"];

/** Reports whether a fence's `view` asks for a chart. */
export function isChartView(view = ""): boolean {
  return chartViews.includes(view.toLowerCase());
}

/** A result's rows as a chart. */
export class Chart {
  /** The plot, which stands where the grid does. */
  readonly element = h("div");
  /** The choice of type and axes, which stands at the left of the result's foot. */
  readonly form = h("div");

  constructor(_header: Header, _rows: RowStore, _fence: Fence) {}

  /** The user has chosen the Chart tab, so the fence must say what is drawn. */
  chosen(): void {}

  /** Call it after the rows have changed, while the chart is on show. */
  refresh(): void {}

  picture(): Picture | undefined {
    return undefined;
  }

  dispose(): void {}
}
