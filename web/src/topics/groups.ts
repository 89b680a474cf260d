// The consumer groups of a cluster's topic, and their lag.
import { call, messageOf } from "../api";
import { cause } from "../cause";
import { type Child, fillIfChanged, find, h, icon, onActions } from "../dom";
import { refill } from "../explore/parts";
import { count, counted } from "../format";
import { poll } from "../poll";
import type { Claim, Group, Groups } from "./wire";

const everyMs = 5000;

/** Keeps the section of topics.templ up to date, and asks the cluster nothing while it is folded. */
export function showGroups(section: HTMLElement, route: string): void {
  const fold = find(section, "[data-action=foldGroups]");
  const opened = new Set<string>();
  let known: Groups | undefined;
  let problem = "";
  const folded = () => fold.ariaExpanded === "false";

  function paint(): void {
    const groups = known?.groups ?? [];
    const said = problem ? ["Not known. ", cause(problem)] : [known ? summary(known) : "Reading…"];
    fillIfChanged(find(section, "header .meta"), ...(folded() ? [] : said));
    find(section, ".profile-list").hidden = folded() || groups.length === 0;
    const focused = section.querySelector<HTMLElement>("td :focus")?.dataset.group;
    refill(find(section, "tbody"), ...groups.flatMap((group) => rowsOf(group, opened.has(group.name))));
    if (focused !== undefined) section.querySelector<HTMLElement>(`[data-group="${CSS.escape(focused)}"]`)?.focus();
  }

  async function refresh(): Promise<void> {
    if (!folded()) {
      try {
        [known, problem] = [await call<Groups>("GET", route), ""];
      } catch (error) {
        [known, problem] = [undefined, messageOf(error)];
      }
    }
    paint();
  }

  onActions(section, {
    foldGroups: () => {
      fold.ariaExpanded = String(folded());
      void refresh();
    },
    openGroup: ({ dataset: { group = "" } }) => {
      if (!opened.delete(group)) opened.add(group);
      paint();
    },
  });
  section.hidden = false;
  void refresh().then(() => poll(refresh, everyMs));
}

function summary({ groups, more }: Groups): string {
  if (groups.length === 0) return "None that this connection may see has read the topic";
  const lagging = groups.filter(({ lag }) => lag).length;
  const shown = more
    ? `The first ${count(groups.length)} of ${count(groups.length + more)}`
    : counted(groups.length, "group");
  return `${shown}, ${lagging ? count(lagging) : "none"} with a lag`;
}

function row(classes: string, ...cells: Child[]): HTMLElement {
  return h("tr", classes, ...cells.map((cell) => h("td", "", cell)));
}

const words = (text: string) => h("span", "words", text);

function rowsOf({ name, state, members, lag, partitions }: Group, open: boolean): HTMLElement[] {
  const toggle = h("button", "row", icon("chevron-right"), h("span", "clip", name));
  Object.assign(toggle, { type: "button", title: name, ariaExpanded: String(open) });
  Object.assign(toggle.dataset, { action: "openGroup", group: name });
  const tone = state === "Stable" ? "ok" : state === "Empty" ? "" : "warn";
  const committed = partitions.filter((claim) => claim.committed !== undefined).length;
  const head = row(
    "",
    toggle,
    state &&
      h(
        "span",
        `badge ${tone}`,
        state.replace(/\B[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`),
      ),
    members === undefined ? words("Not reported") : count(members),
    words(committed ? `In ${counted(committed, "partition")}` : "None"),
    lag !== undefined && count(lag),
  );
  return [head, ...(open ? partitions.map(claimRow) : [])];
}

function claimRow({ partition, member, committed, lag }: Claim): HTMLElement {
  return row(
    "claim",
    words(`Partition ${partition}`),
    "",
    member ? Object.assign(h("span", "", member), { title: member }) : words("Nobody"),
    committed === undefined ? words("None") : `${committed}`,
    lag !== undefined && count(lag),
  );
}
