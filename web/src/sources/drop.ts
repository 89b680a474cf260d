import { call, messageOf, request } from "../api";
import { button, h, icon } from "../dom";
import { explorer } from "../explore/explorer";
import { counted } from "../format";
import type { Plan } from "../live/messages";
import { stepList } from "../results/questions";
import { announce, withdraw } from "../shell/announce";
import { confirm } from "../shell/confirm";
import { download } from "../transfer";
import { Tick } from "./controls";
import type { Description } from "./source";

/** As rerun.Drop. */
interface Drop {
  steps: Plan["steps"];
  sources: number;
  topics: { name: string; stays?: string }[];
  definitions: string;
}

/** A drop runs a statement for each step, and the server sees it through however long that takes. */
const patient = { signal: null };

/** Shows what would go with a source, and on a yes drops it all and goes to the list. */
export async function dropSource({ name, kind }: Description): Promise<void> {
  const route = explorer().route("sources", name, "drop");
  withdraw();
  try {
    const drop = await call<Drop>("GET", route);
    const ticks = new Map(drop.topics.filter(({ stays }) => !stays).map(({ name }) => [name, topicTick(name)]));
    const others = drop.sources > 1 ? ` and ${counted(drop.sources - 1, "dependant")}` : "";
    const title = `Drop the ${kind} ${name}${others}?`;
    if (!(await confirm({ title, details: [dropView(name, drop, [...ticks.values()])], action: "Drop" }))) return;
    announce("info", `Dropping ${name}…`, "It goes on even if you leave this page.");
    const deleteTopics = [...ticks].filter(([, tick]) => tick.on).map(([topic]) => topic);
    await request("POST", route, { steps: drop.steps.map(({ sql }) => sql), deleteTopics }, patient);
    location.assign(explorer().link("sources"));
  } catch (error) {
    announce("error", `${name} was not dropped`, messageOf(error));
    explorer().dispatchEvent(new Event("stale"));
  }
}

function topicTick(name: string): Tick {
  return new Tick(h("span", "", "Delete ", h("code", "", name), " and all its records"));
}

function dropView(name: string, { steps, topics, definitions }: Drop, ticks: Tick[]): HTMLElement {
  const save = () => download(`${name}.sql`, new Blob([`${definitions}\n`]));
  const staying = topics.flatMap(({ name, stays }) =>
    stays ? h("p", "", h("code", "", name), ` stays: ${stays}.`) : [],
  );
  return h(
    "div",
    "plan drop-plan",
    h("section", "", h("b", "", `In this order, on ${explorer().connection}`), stepList(steps)),
    h(
      "section",
      "",
      h("b", "", "Topics are kept unless you tick them"),
      ...ticks.map(({ element }) => element),
      ...staying,
    ),
    h(
      "p",
      "",
      "The queries that write them end, and their state is lost. The server tries it all before anything changes.",
    ),
    button("btn small", save, icon("download"), "Download their CREATE statements"),
  );
}
