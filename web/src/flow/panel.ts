import { button, h, icon } from "../dom";
import { linkButton, roomy } from "../explore/links";
import { type Reading, rateText, recordCount } from "../explore/overview";
import { blank, refill } from "../explore/parts";
import { tool } from "../graph/pan-zoom";
import { figure, QueryView } from "../queries/query-view";
import { rowsView } from "../queries/rows";
import type { View } from "../queries/views";
import { describe, pageOf } from "./describe";
import type { FlowNode } from "./lineage";

export interface PanelActions {
  focus(): void;
  close(): void;
}

/** What is under the graph while a node is selected: its rows or, for a query, all that its page has. */
export class Panel {
  readonly element: HTMLElement;
  readonly #about = h("span", "row about figures");
  readonly #view: View;
  readonly query?: QueryView;

  constructor(node: FlowNode, reading: Reading, { focus, close }: PanelActions) {
    this.query = node.kind === "query" ? new QueryView(node.of, reading, "plan") : undefined;
    this.#view = this.query ?? viewOf(node);
    const { noun, sign } = describe(node, reading);
    const narrow = button("btn ghost", focus, icon("crosshair"), roomy("Focus"));
    narrow.title = "Show only its ancestors and descendants (F)";
    const header = h(
      "header",
      "row",
      icon(this.query ? "repeat" : sign, "dim"),
      h("h2", "mono clip", node.name),
      this.query?.about ?? this.#about,
      h("span", "end"),
      narrow,
      linkButton(pageOf(node.id), "arrow-right", roomy("Open")),
      this.query?.controls.element,
      tool("x", "Close", close),
    );
    this.element = h("section", "flow-panel", header, this.#view.element);
    this.element.ariaLabel = `${noun} ${node.name}`;
    this.update(node, reading);
  }

  update(node: FlowNode, reading: Reading): void {
    this.#view.update?.(reading);
    const status = h("span", "meta clip", describe(node, reading).status);
    const traffic = node.kind === "topic" || node.kind === "source" ? node.of : undefined;
    const figures = traffic && [
      figure("Records", recordCount(traffic)),
      figure("Rate", rateText(traffic.rate, reading)),
    ];
    refill(this.#about, status, ...(figures ?? []));
  }

  dispose(): void {
    this.#view.dispose?.();
    this.element.remove();
  }
}

function viewOf(node: FlowNode): View {
  if (node.kind === "topic" || node.kind === "source") {
    const rows = rowsView(node.of);
    return { ...rows, element: h("div", "scroller", rows.element) };
  }
  const known = node.inputs.length + node.outputs.length > 0;
  return {
    element: blank(known ? "Its rows are in its topics." : "The server does not report this connector’s topics."),
  };
}
