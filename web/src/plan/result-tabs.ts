import { type Child, fill, h } from "../dom";
import { Tabs } from "../tabs";
import { PlanView } from "./plan-view";
import type { Subject } from "./subject";

/** The line that says that a query was started, with tabs at its end for the rest of the result and for the plan. */
export function withPlanTab([line, ...rest]: Child[], subject: Subject): Child[] {
  const tabs = tabsOf("result", h("div", "stack", ...rest), subject);
  return [h("div", "planned row", line, tabs.element), tabs.panel];
}

/** The answer to an EXPLAIN, with its tables behind the graph. */
export function explained(tables: Child[], subject: Subject): Child[] {
  const tabs = tabsOf("plan", h("div", "stack", ...tables), subject);
  return [h("div", "outbar row", tabs.element), tabs.panel];
}

function tabsOf(first: "plan" | "result", result: HTMLElement, subject: Subject): Tabs<typeof first> {
  const panels = { plan: new PlanView(subject), result };
  const labels = { plan: "Plan", result: first === "plan" ? "Details" : "Result" };
  const order = [first, first === "plan" ? "result" : "plan"] as const;
  const tabs = new Tabs(new Map(order.map((tab) => [tab, labels[tab]])), show);
  function show(tab: typeof first): void {
    tabs.select(tab);
    fill(tabs.panel, panels[tab]);
  }
  tabs.panel.className = "stack";
  show(first);
  return tabs;
}
