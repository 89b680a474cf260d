import { find, onActions, setText } from "../dom";
import { bindFiles } from "../files";
import { Socket } from "../live/socket";
import { openMenu } from "../menu";
import { Notices, notice } from "../notice";
import { followStartedQueries } from "../queries/started";
import type { Catalog } from "../shell/catalog";
import type { Health } from "../shell/health";
import { showLinkTrouble } from "../shell/link-status";
import { offerInPalette } from "../shell/palette";
import { pickZone, showZone } from "../shell/zone-switch";
import { toast } from "../toast";
import { CellList } from "./cell-list";
import { Describer } from "./describer";
import type { NotebookDocument } from "./document";
import { NotebookFile } from "./file";
import { bindKeys, type Command } from "./keys";
import { Outline } from "./outline";
import { allCommands, cellMenu, type Page, shareMenu } from "./page-commands";
import { Params } from "./params";
import { RunAll } from "./run-all";
import { addSampleData } from "./sample-data";

/** The notebook page. It joins the cells to the socket, the file, the catalog and the keyboard. */
export class Notebook extends HTMLElement implements Page {
  readonly loaded: NotebookDocument = JSON.parse(this.dataset.document ?? "");
  readonly #life = new AbortController();
  readonly #catalog = find<Catalog>(this, "ksql-catalog");
  readonly #health = find<Health>(this, "ksql-health");
  readonly #banners = new Notices(find(this, ".banners"));
  /** Tells the editors that what surrounds their cells has changed. */
  readonly #surroundings = new EventTarget();
  readonly socket = new Socket(this.loaded.pin || this.loaded.connection);
  readonly params = new Params(find(this, ".params"), this.#banners, (name) => this.#paramChanged(name));
  readonly cells: CellList = new CellList(find(this, ".cells"), {
    socket: this.socket,
    connection: this.loaded.connection,
    changes: this.#surroundings,
    params: () => this.params.current,
    fileStem: () => this.fileStem,
    addBelow: (cell, sql) => this.cells.add(this.cells.all.indexOf(cell) + 1, "sql", sql),
    above: (cell) => this.cells.sql.slice(0, this.cells.sql.indexOf(cell)).map(({ data }) => data.text),
    nextRun: () => ++this.#runs,
  });
  readonly file: NotebookFile = new NotebookFile(this.loaded, {
    status: find(this, ".save-status"),
    banners: this.#banners,
    signal: this.#life.signal,
    replace: (notebook) => this.#show(notebook),
  });
  readonly outline = new Outline(find(this, ".outline"), this.cells);
  readonly runAll = new RunAll(this.cells, find(this, ".scroller"), () => this.#paint());
  readonly #describer = new Describer(this.cells, () => this.#catalog.tables);
  #runs = 0;

  get fileStem(): string {
    return this.file.path.replace(/^.*\/|\.\w+$/g, "");
  }

  async connectedCallback(): Promise<void> {
    const cells = await this.file.open();
    if (!cells) return;
    this.#listen();
    this.#show({ ...this.loaded, cells });
    this.#bindCommands();
    bindFiles(this.file);
    showZone(find(this, "[data-action=zone]"));
    this.#followLink();
    const [only, other] = this.cells.sql;
    if (only && !other && only.data.text === "") only.edit();
  }

  disconnectedCallback(): void {
    this.#life.abort();
    this.stopAll();
  }

  stopAll(): void {
    this.runAll.cancel();
    for (const cell of this.cells.sql) cell.stop();
  }

  #show({ title, problems, params, cells }: NotebookDocument): void {
    setText(find(this, "h1"), title);
    document.title = `${title} · KSQL Workbench`;
    const detail = problems?.join("\n");
    if (detail) this.#banners.show("mistakes", notice("warning", { title: "The file has a mistake", detail }));
    else this.#banners.clear("mistakes");
    this.cells.load(cells);
    this.params.declare(params ?? []);
    this.#changed();
  }

  #bindCommands(): void {
    const commands = (): Command[] => Object.values(allCommands(this));
    bindKeys(commands, this.#life.signal);
    offerInPalette(() => [...commands().filter(({ unlisted }) => !unlisted), ...this.outline.choices()]);
    onActions(this.parentElement as HTMLElement, {
      runAll: () => this.runAll.start(),
      stopAll: () => this.stopAll(),
      history: () => allCommands(this).history.run(),
      frontMatter: () => allCommands(this).frontMatter.run(),
      screen: () => allCommands(this).screen.run(),
      zone: pickZone,
      appendSql: () => this.cells.add(this.cells.all.length, "sql").edit(),
      appendMarkdown: () => this.cells.add(this.cells.all.length, "markdown").edit(),
      appendSamples: () => addSampleData(this.cells, this.cells.all.length),
      share: (opener) => openMenu(opener, shareMenu(this)),
      menu: (opener) => {
        opener.focus(); // Which selects its cell.
        openMenu(opener, cellMenu(this));
      },
    });
  }

  #listen(): void {
    this.addEventListener("edit", () => this.#edited());
    this.addEventListener("state", () => this.#paint());
    this.addEventListener("rendered", () => this.outline.refresh());
    this.addEventListener("reveal", ({ target }) => this.outline.reveal(target as HTMLElement));
    this.socket.addEventListener("change", () => this.#linkChanged());
    this.socket.addEventListener("catalog", () => this.#catalog.refresh());
    this.#catalog.addEventListener("loaded", () => this.#changed());
    this.#catalog.addEventListener("loaded", followStartedQueries(this, this.socket.connection, this.#life.signal));
    this.#health.addEventListener("change", () => this.#healthChanged());
    // Another tab or program may have changed the catalog meanwhile.
    document.addEventListener("visibilitychange", () => document.hidden || this.#catalog.refresh(), this.#life);
    addEventListener("focus", () => this.#catalog.refresh(), this.#life); // Such as an editor, on a local function.
    addEventListener("hashchange", () => this.#followLink(), this.#life);
  }

  #followLink(): void {
    if (location.hash && !this.outline.follow(location.hash.slice(1)))
      toast("The cell or heading that this link names is no longer in the notebook.");
  }

  #edited(): void {
    this.file.edited(this.cells.all.map(({ data }) => ({ ...data })));
    this.#changed();
  }

  #paramChanged(name: string): void {
    for (const cell of this.cells.sql) cell.runner.paramChanged(name);
    this.#changed();
  }

  /** The cells, the parameters or the catalog have changed. */
  #changed(): void {
    this.#describer.refresh();
    this.#surroundings.dispatchEvent(new Event("change"));
    this.#paint();
  }

  #linkChanged(): void {
    void this.#health.check();
    if (!this.socket.lost) void this.file.save();
    this.#paint();
  }

  #healthChanged(): void {
    if (this.#health.status.state === "offline") this.socket.reconnect();
    void this.#catalog.refresh();
    this.#paint();
  }

  #paint(): void {
    const { lost } = this.socket;
    const { progress } = this.runAll;
    const live = this.cells.sql.filter((cell) => cell.state === "live").length;
    for (const control of this.querySelectorAll<HTMLButtonElement>(".needs-link")) {
      control.disabled = lost;
      control.title = lost ? "Nothing can run until the workbench is back" : "";
    }
    find<HTMLButtonElement>(this, "[data-action=stopAll]").disabled = !this.cells.sql.some((cell) => cell.active);
    setText(find(this, ".progress"), progress && `Running ${progress}`);
    for (const count of this.querySelectorAll(".live-count")) setText(count, live ? `${live} live` : "");
    this.outline.refresh();

    const comfort = this.loaded.readOnly ? "" : "You can go on editing: this browser keeps your changes.";
    showLinkTrouble(this.#banners, this.socket, this.#health, comfort);
  }
}
