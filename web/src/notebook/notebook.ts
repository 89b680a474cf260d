import { button, find, icon, onActions, setText } from "../dom";
import { Socket } from "../live/socket";
import { Notices, notice } from "../notice";
import type { Catalog } from "../shell/catalog";
import type { Health } from "../shell/health";
import { Autosave } from "./autosave";
import { CellList } from "./cell-list";
import { bindMenu, openMenu } from "./cell-menu";
import { type Commands, cellCommands } from "./commands";
import { Describer } from "./describer";
import type { NotebookDocument } from "./document";
import { bindKeys } from "./keys";
import { recover } from "./recover";
import { RunAll } from "./run-all";
import { SaveStatus } from "./save-status";

/** The notebook page. It joins the cells to the socket, the file, the catalog and the keyboard. */
export class Notebook extends HTMLElement {
  readonly #document: NotebookDocument = JSON.parse(this.dataset.document ?? "");
  readonly #life = new AbortController();
  readonly #catalog = find<Catalog>(this, "ksql-catalog");
  readonly #health = find<Health>(this, "ksql-health");
  readonly #banners = new Notices(find(this, ".banners"));
  readonly #socket = new Socket(this.#document.connection);
  readonly #cells: CellList = new CellList(find(this, ".cells"), {
    socket: this.#socket,
    params: this.#document.params,
    above: (cell) => this.#cells.sql.slice(0, this.#cells.sql.indexOf(cell)).map(({ data }) => data.text),
    nextRun: () => ++this.#runs,
  });
  readonly #saveStatus = new SaveStatus(find(this, ".save-status"), this.#banners);
  readonly #autosave = new Autosave(this.#document, this.#saveStatus, this.#life.signal);
  readonly #describer = new Describer(this.#cells, () => this.#catalog.tables);
  readonly #runAll = new RunAll(this.#cells, find(this, ".scroller"), () => this.#paint());
  #runs = 0;

  async connectedCallback(): Promise<void> {
    const { outdated, copies, unsaved } = await recover(this.#document);
    if (outdated && copies.length === 0) return location.reload();
    for (const copy of copies) this.#saveStatus.recovered(copy);
    this.#cells.load(unsaved?.cells ?? this.#document.cells);
    if (unsaved) this.#autosave.adopt(unsaved);
    this.#bindCommands();
    this.#listen();
    this.#describer.refresh();
    this.#paint();
    const [only, other] = this.#cells.sql;
    if (only && !other && only.data.text === "") only.edit();
  }

  disconnectedCallback(): void {
    this.#life.abort();
    this.#stopAll();
  }

  #bindCommands(): void {
    const commands: Commands = {
      ...cellCommands(this.#cells),
      save: () => this.#autosave.save(),
      runAll: () => this.#runAll.start(),
      stopAll: () => this.#stopAll(),
    };
    const menu = find(this, ".menu");
    bindMenu(menu);
    bindKeys(commands, this.#life.signal);
    onActions(this, { ...commands, menu: (opener) => openMenu(menu, opener) });
  }

  #listen(): void {
    this.addEventListener("edit", () => this.#edited());
    this.addEventListener("state", () => this.#paint());
    this.#socket.addEventListener("change", () => this.#linkChanged());
    this.#socket.addEventListener("catalog", () => this.#catalog.refresh());
    this.#catalog.addEventListener("loaded", () => this.#describer.refresh());
    // Another tab or program may have changed the catalog meanwhile.
    document.addEventListener("visibilitychange", () => document.hidden || this.#catalog.refresh(), this.#life);
    this.#health.addEventListener("change", () => this.#healthChanged());
  }

  #edited(): void {
    this.#autosave.edited(this.#cells.all.map(({ data }) => ({ ...data })));
    this.#describer.refresh();
    this.#paint();
  }

  #stopAll(): void {
    this.#runAll.cancel();
    for (const cell of this.#cells.sql) cell.stop();
  }

  #linkChanged(): void {
    void this.#health.check();
    if (!this.#socket.lost) void this.#autosave.save();
    this.#paint();
  }

  #healthChanged(): void {
    if (this.#health.status.state === "offline") this.#socket.reconnect();
    void this.#catalog.refresh();
    this.#paint();
  }

  #paint(): void {
    const { lost } = this.#socket;
    const { progress } = this.#runAll;
    const live = this.#cells.sql.filter((cell) => cell.state === "live").length;
    for (const control of this.querySelectorAll<HTMLButtonElement>(".needs-link")) {
      control.disabled = lost;
      control.title = lost ? "Nothing can run until the workbench is back" : "";
    }
    find<HTMLButtonElement>(this, "[data-action=stopAll]").disabled = !this.#cells.sql.some((cell) => cell.active);
    setText(find(this, ".progress"), progress && `Running ${progress}`);
    for (const count of this.querySelectorAll(".live-count")) setText(count, live ? `${live} live` : "");

    const trouble = this.#trouble();
    if (trouble) this.#banners.show("link", trouble);
    else this.#banners.clear("link");
  }

  #trouble(): HTMLElement | undefined {
    const { state, detail } = this.#health.status;
    if (this.#socket.lost) {
      const cause =
        state === "offline" ? detail : "Its websocket is closed. If that lasts, a proxy may be blocking it.";
      const edits = this.#document.readOnly ? "" : " You can go on editing: this browser keeps your changes.";
      return notice("warning", { icon: "unplug", title: "Reconnecting to the workbench", detail: `${cause}${edits}` });
    }
    if (state !== "unreachable" && state !== "unhealthy") return undefined;
    const action = button("btn", () => this.#health.check(), icon("refresh-cw"), "Retry");
    return notice("error", { title: `The connection ${this.#document.connection} is ${state}`, detail, action });
  }
}
