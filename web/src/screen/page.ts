import { notebookPath, url } from "../api";
import { find, h, isTyping, onActions, setText } from "../dom";
import type { Screen, Update } from "../watch/messages";
import { WatchPage } from "../watch/watch-page";
import { zone } from "../zone";
import { Arranger } from "./arranger";
import { bindDisplay, switchTheme, toggleFullScreen } from "./display";
import { Edits } from "./edits";
import { rowsOf } from "./layout";
import { offerViewLink } from "./link-dialog";
import { Panels } from "./panels";
import type { QueryPanel } from "./query-panel";
import { Rest, restAfterFrame } from "./rest";
import { timeOfDay } from "./times";

/** A panel counts as busy for so long after a change. */
const busyMs = 1000;

/** A notebook as a wall of panels. */
export class ScreenPage extends WatchPage {
  readonly #panels = new Panels(find(this, ".panels"));
  readonly #edits = new Edits(this.dataset.workspace ?? "", () => this.#lay());
  readonly #arrange = this.querySelector<HTMLElement>("[data-action=arrange]");
  readonly #arranger = this.#arrange && new Arranger(this.#panels, this.#edits);
  readonly #none = h("p", "no-panels", "This notebook has no SELECT to show. Each cell with one becomes a panel.");
  readonly #rest = new Rest();
  #wake = 0;

  override connectedCallback(): void {
    super.connectedCallback();
    const redraw = () => {
      for (const panel of this.#panels.queries) panel.invalidate();
      this.paint();
    };
    bindDisplay(this, redraw, this.life.signal);
    document.addEventListener("visibilitychange", redraw, this.life);
    const arrange = () => this.#toggleArranging();
    onActions(this, { arrange, link: () => this.#offerLink(), theme: switchTheme, fullScreen: toggleFullScreen });
    const keys: Record<string, () => void> = { a: arrange, d: switchTheme, f: toggleFullScreen };
    const onKey = (event: KeyboardEvent) => {
      if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key === "Escape" && this.#arranger?.active) arrange();
      else keys[event.key.toLowerCase()]?.();
    };
    document.addEventListener("keydown", onKey, this.life);
  }

  protected show(screen: Screen | undefined): void {
    if (screen?.path)
      history.replaceState(null, "", url(notebookPath(screen.path, "screens")) + location.search + location.hash);
    setText(find(this, ".chosen"), this.params.current.map(({ name, value }) => `${name}: ${value}`).join(" · "));
    this.#edits.load(screen);
  }

  protected update(update: Update): void {
    this.#panels.receive(update, this.link.clock.now);
  }

  protected lose(since: number): void {
    for (const channel of this.#panels.channels.values()) channel.lose(since);
  }

  protected paint(): void {
    const { clock, outage } = this.link;
    const around = { now: clock.now, delay: clock.delay, outage };
    const panels = this.#panels.queries;
    for (const panel of panels) panel.paint(around);
    this.#pace(panels);
    const day = { weekday: "short", day: "numeric", month: "short", timeZone: zone.name } as const;
    const time = timeOfDay(around.now, around.now);
    if (time !== find(this, "time").textContent || !find(this, ".date").textContent?.endsWith(zone.name)) {
      setText(find(this, ".date"), `${new Date(around.now).toLocaleDateString("en-GB", day)}, ${zone.name}`);
      setText(find(this, "time"), time);
    }
    const title = [...troublesOf(panels, outage !== undefined), find(this, "h1").textContent].join(" · ");
    if (title !== document.title) document.title = title;
  }

  protected override paintSoon(dueAt = 0): void {
    const waitMs = Math.max(dueAt, document.hidden ? 0 : this.#rest.until) - performance.now();
    clearTimeout(this.#wake);
    if (waitMs > 0) this.#wake = window.setTimeout(() => super.paintSoon(), Math.ceil(waitMs));
    else super.paintSoon();
  }

  /** Takes the rest that a frame has earned, and comes back for the panels that were resting. */
  #pace(panels: QueryPanel[]): void {
    const now = performance.now();
    this.#rest.earn(restAfterFrame(panels.filter(({ changedAt }) => now - changedAt < busyMs).length), now);
    const dueAt = Math.min(...panels.map((panel) => panel.dueAt));
    if (dueAt < Infinity) this.paintSoon(dueAt);
  }

  #lay(): void {
    const held = this.#arranger?.dragging ? this.#panels.boxes : undefined;
    const { parts } = this.#edits;
    this.#panels.show(parts);
    if (held?.length === parts.length) this.#panels.place(held);
    else find(this, ".wall").style.setProperty("--rows-to-fit", String(rowsOf(this.#panels.boxes)));
    const notebook = this.screen?.path && url(notebookPath(this.screen.path)) + location.search;
    for (const panel of this.#panels.queries) panel.notebook = notebook;
    if (notebook) find<HTMLAnchorElement>(this, ".to-notebook").href = notebook;
    if (this.screen && parts.length === 0) this.#panels.element.after(this.#none);
    else this.#none.remove();
    this.#arranger?.refresh();
    this.paint();
  }

  #toggleArranging(): void {
    if (!this.#arranger || !this.#arrange) return;
    this.#arrange.focus();
    this.#arranger.toggle();
    this.#arrange.ariaPressed = String(this.#arranger.active);
    this.classList.toggle("arranging", this.#arranger.active);
  }

  #offerLink(): void {
    const { connection = "", workspace = "" } = this.dataset;
    const to = { connection, workspace, path: this.screen?.path ?? "" };
    offerViewLink(to, this.params, "screen", location.hash);
  }
}

/** What the tab's title says first, so that it is seen from another tab. */
function troublesOf(panels: QueryPanel[], offline: boolean): string[] {
  const named = (word: string, some: QueryPanel[]) =>
    some.length === 0 ? [] : `${word}: ${some[0]?.title}${some.length > 1 ? ` and ${some.length - 1} more` : ""}`;
  const at = (level: string) => panels.filter(({ alarm }) => alarm?.level === level);
  const are = (state: string) => panels.filter(({ standing }) => standing.state === state);
  return [
    named("⚠ Alert", at("alert")),
    named("⚠ Warning", at("warn")),
    offline || are("reconnecting").length > 0 ? "Disconnected" : [],
    named("Failed", are("failed")),
  ].flat();
}
