import { atHome, call, url } from "../api";
import { h, setText } from "../dom";
import { type MenuEntry, type MenuItem, openMenu } from "../menu";
import type { HealthStatus } from "../shell/health";

/** As in templates/page.go. */
interface Choice {
  name: string;
  color: string;
  kind: string;
  home: string;
}

const opener = () => document.querySelector<HTMLElement>("[data-action=pickConnection]");

export function pickConnection(button: HTMLElement): void {
  const { pinned, canAdd } = button.dataset;
  const entries: MenuEntry[] = choices().map((choice) => ({
    ...switchTo(choice),
    label: choice.name,
    ...marks(choice),
  }));
  const note = pinned !== undefined && "This notebook’s front matter names its connection";
  openMenu(button, [
    ...entries,
    note && { label: note, icon: "pin", disabled: true, run() {} },
    "separator",
    statusCommand(),
    canAdd !== undefined && { label: "Add a connection", icon: "plus", run: () => go(atHome("/#connect")) },
  ]);
}

export function connectionCommands(): MenuItem[] {
  const others = choices().filter(({ name }) => name !== current());
  return opener() ? [...others.map(switchTo), statusCommand()] : [];
}

const choices = (): Choice[] => JSON.parse(opener()?.dataset.choices ?? "[]");
const current = () => opener()?.dataset.connection;
const go = (path: string) => location.assign(url(path));

function statusCommand(): MenuItem {
  return { label: "Test this connection", icon: "plug", run: () => go(`/connections/${current()}/status`) };
}

function switchTo(choice: Choice): MenuItem {
  const here = choice.name === current();
  return {
    label: `Switch to ${choice.name}`,
    icon: here ? "check" : "database",
    disabled: !here && opener()?.dataset.pinned !== undefined,
    run: () => here || go(counterpart(choice)),
  };
}

/** The same notebook on another connection, or the same list: its items are not the same. */
function counterpart({ name, home }: Choice): string {
  const route = location.pathname.slice(url("").length).replace(/^\/connections\/[^/]+/, "");
  const section = route.split("/")[1];
  if (section === "notebooks") return home + route + location.search;
  return section ? `/connections/${name}/${section}` : `${home}/`;
}

/** Each is asked for by itself, so that a dead one holds up no other. */
function marks({ name, color, kind }: Choice): Pick<MenuItem, "aside"> {
  const [swatch, words] = [h("span", "swatch"), h("span", "meta", kind)];
  if (color) swatch.dataset.color = color;
  call<HealthStatus>("GET", `/connections/${name}/health`).then(
    ({ state }) => setText(words, `${kind} · ${state}`),
    () => {}, // The page's banner tells of a workbench that does not answer.
  );
  return { aside: h("span", "row end", words, swatch) };
}
