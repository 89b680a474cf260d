// The questions that hold a run: a plan for what differs, and inserts that have run before or that go to a cluster.
import { type Child, h, icon } from "../dom";
import { count, counted } from "../format";
import type { Ask, Plan, Repeat } from "../live/messages";
import { notice } from "../notice";
import type { Question } from "../shell/confirm";

export function questionOf(ask: Ask): Question {
  if ("question" in ask)
    return { title: "Write to the cluster?", details: [ask.question], action: "Insert", harmless: true };
  return "plan" in ask ? planQuestion(ask.plan) : repeatQuestion(ask.repeat);
}

function planQuestion(plan: Plan): Question {
  return {
    title: plan.title,
    details: [planView(plan)],
    action: "Apply the plan",
    skip: "Keep it and go on",
    harmless: !plan.steps.some(({ sql }) => /^(DROP|TERMINATE) /.test(sql)),
  };
}

function repeatQuestion({ repeated, targets, new: others }: Repeat): Question {
  const one = repeated === 1;
  return {
    title: one ? "Insert this row again?" : `Insert these ${count(repeated)} rows again?`,
    details: [
      `${one ? "It has" : "They have"} been inserted into ${targets.join(", ")} before. ` +
        "A stream would hold each twice, and a table would go back to these values.",
      others > 0 && `Either way, the cell also runs its ${counted(others, "new insert")}.`,
    ],
    action: "Insert again",
    skip: "Skip and go on",
    harmless: true,
  };
}

/** What differs, what would be done about it in which order, and what that means for records and state. */
export function planView({ differences = [], steps, losses = [], notes = [] }: Plan): HTMLElement {
  return h(
    "div",
    "plan",
    differences.length > 0 && differenceTable(differences),
    ...losses.map((title) => notice("warning", { title })),
    section("The plan", stepList(steps)),
    section(
      "What it means",
      h(
        "ul",
        "",
        ...notes.map((note) => h("li", "", note)),
        h("li", "", "The server tries the plan before anything changes."),
      ),
    ),
  );
}

function section(title: string, content: Child): HTMLElement {
  return h("section", "", h("b", "", title), content);
}

export function stepList(steps: Plan["steps"]): HTMLElement {
  return h("ol", "", ...steps.map(stepView));
}

function stepView({ does, sql }: Plan["steps"][number]): HTMLElement {
  return h("li", "", h("details", "", h("summary", "", does, icon("chevron-right", "dim")), h("pre", "", sql)));
}

function differenceTable(differences: NonNullable<Plan["differences"]>): HTMLElement {
  const value = (text: string) => h("td", "", text ? h("code", "", text) : h("span", "dim", "none"));
  const head = h("tr", "", ...["What differs", "Now", "This statement"].map((name) => h("th", "", name)));
  const rows = differences.map(({ what, now, wanted }) => h("tr", "", h("td", "", what), value(now), value(wanted)));
  return h("table", "", h("thead", "", head), h("tbody", "", ...rows));
}
