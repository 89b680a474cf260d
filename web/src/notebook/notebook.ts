import { button, find, icon, onActions, setText } from "../dom";
import { bindFiles } from "../files";
import { Socket } from "../live/socket";
import { openMenu } from "../menu";
import { Notices, notice } from "../notice";
import type { Catalog } from "../shell/catalog";
import type { Health } from "../shell/health";
import { CellList } from "./cell-list";
import { type Commands, cellCommands } from "./commands";
import { Describer } from "./describer";
import type { NotebookDocument } from "./document";
import { NotebookFile } from "./file";
import { bindKeys } from "./keys";
import { RunAll } from "./run-all";

/** The notebook page. It joins the cells to the socket, the file, the catalog and the keyboard. */
export class Notebook extends HTMLElement {
  readonly #document: NotebookDocument = JSON.parse(this.dataset.document ?? "");
  readonly #life = new AbortController();
  readonly #catalog = find<Catalog>(this, "ksql-catalog");
  readonly #health = find<Health>(this, "ksql-health");
  readonly #banners = new Notices(find(this, ".banners"));
  readonly #socket = new Socket(this.#document.connection);
  readonly #surroundings = new EventTarget();
  readonly #cells: CellList = new CellList(find(this, ".cells"), {
    socket: this.#socket,
    connection: this.#document.connection,
    changes: this.#surroundings,
    params: () => this.#document.params ?? [],
    fileStem: () => this.#file.path.replace(/^.*\/|\.\w+$/g, ""),
    addBelow: (cell, sql) => this.#cells.add(this.#cells.all.indexOf(cell) + 1, "sql", sql),
    above: (cell) => this.#cells.sql.slice(0, this.#cells.sql.indexOf(cell)).map(({ data }) => data.text),
    nextRun: () => ++this.#runs,
  });
  readonly #file: NotebookFile = new NotebookFile(this.#document, {
    status: find(this, ".save-status"),
    banners: this.#banners,
    signal: this.#life.signal,
    replace: (notebook) => {
      for (const cell of this.#cells.all) cell.dispose();
      this.#cells.load(notebook.cells);
    },
  });
  readonly #describer = new Describer(this.#cells, () => this.#catalog.tables);
  readonly #runAll = new RunAll(this.#cells, find(this, ".scroller"), () => this.#paint());
  #runs = 0;

  async connectedCallback(): Promise<void> {
    const cells = await this.#file.open();
    if (!cells) return;
    this.#cells.load(cells);
    bindFiles(this.#file);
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
      save: () => this.#file.save(),
      runAll: () => this.#runAll.start(),
      stopAll: () => this.#stopAll(),
    };
    bindKeys(commands, this.#life.signal);
    onActions(this, {
      ...commands,
      menu: (opener) =>
        openMenu(opener, [
          { label: "Add KSQL above", run: commands.sqlAbove },
          { label: "Add KSQL below", run: commands.sqlBelow },
          { label: "Add Markdown below", run: commands.markdownBelow },
          { label: "Duplicate", run: commands.duplicate },
          { label: "Move up", run: commands.moveUp },
          { label: "Move down", run: commands.moveDown },
          { label: "Delete", run: commands.delete },
        ]),
    });
  }

  #listen(): void {
    this.addEventListener("edit", () => this.#edited());
    this.addEventListener("state", () => this.#paint());
    this.#socket.addEventListener("change", () => this.#linkChanged());
    this.#socket.addEventListener("catalog", () => this.#catalog.refresh());
    this.#catalog.addEventListener("loaded", () => this.#surroundings.dispatchEvent(new Event("change")));
    this.#surroundings.addEventListener("change", () => this.#describer.refresh());
    // Another tab or program may have changed the catalog meanwhile.
    document.addEventListener("visibilitychange", () => document.hidden || this.#catalog.refresh(), this.#life);
    this.#health.addEventListener("change", () => this.#healthChanged());
  }

  #edited(): void {
    this.#file.edited(this.#cells.all.map(({ data }) => ({ ...data })));
    this.#surroundings.dispatchEvent(new Event("change"));
    this.#paint();
  }

  #stopAll(): void {
    this.#runAll.cancel();
    for (const cell of this.#cells.sql) cell.stop();
  }

  #linkChanged(): void {
    void this.#health.check();
    if (!this.#socket.lost) void this.#file.save();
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
