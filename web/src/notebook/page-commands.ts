import { messageOf, notebookPath, url } from "../api";
import { find } from "../dom";
import type { Socket } from "../live/socket";
import type { MenuEntry } from "../menu";
import { offerViewLink } from "../screen/link-dialog";
import { htmlReport } from "../share/html";
import { anchorOf, notebookLink } from "../share/links";
import { markdownReport } from "../share/markdown";
import { type Report, reportOf } from "../share/report";
import { pickZone } from "../shell/zone-switch";
import { toast } from "../toast";
import { copyText, download } from "../transfer";
import type { CellList } from "./cell-list";
import { cellCommands } from "./commands";
import type { NotebookDocument } from "./document";
import type { NotebookFile } from "./file";
import { editFrontMatter } from "./front-matter";
import { clearHistory, pickFromHistory } from "./history";
import type { Command } from "./keys";
import { offerMigration } from "./migration";
import { isOnScreen, toggleOnScreen } from "./on-screen";
import type { Outline } from "./outline";
import type { Params } from "./params";
import type { RunAll } from "./run-all";
import { addSampleData, samplesRoute } from "./sample-data";

/** The parts of the notebook page that its commands use. */
export interface Page {
  /** The notebook as the page first got it. */
  loaded: NotebookDocument;
  /** The file's name, with no folder or extension. */
  fileStem: string;
  cells: CellList;
  file: NotebookFile;
  params: Params;
  outline: Outline;
  runAll: RunAll;
  socket: Socket;
  stopAll(): void;
}

/** Everything that the page can do now. Of two with the same keys, the first has them. */
export function allCommands(page: Page) {
  return { ...running(page), ...cellCommands(page.cells), ...finding(page), ...sharing(page) };
}

export function cellMenu(page: Page): MenuEntry[] {
  const c = allCommands(page);
  const forSql = [c.runSelection, c.explain, c.format, c.foldOutput, c.pin, c.manual, c.name];
  return [
    ...(page.cells.selected?.data.kind === "sql" ? forSql : []),
    ...[c.onScreen, "separator" as const],
    ...[c.sqlAbove, c.sqlBelow, c.markdownBelow, c.duplicate, c.moveUp, c.moveDown, "separator" as const],
    ...[c.cellLink, c.delete],
  ];
}

export function shareMenu(page: Page): MenuEntry[] {
  const { notebookLink, cellLink, viewLink, downloadMarkdown, downloadHtml, migration } = sharing(page);
  return [notebookLink, cellLink, viewLink, "separator", downloadMarkdown, downloadHtml, "separator", migration];
}

function running(page: Page) {
  const { runAll, socket, cells } = page;
  const { position } = cells;
  return {
    runAll: { label: "Run all", icon: "play", disabled: socket.lost, run: () => runAll.start() },
    stopAll: { label: "Stop all", icon: "square", keys: "0 0", run: () => page.stopAll() },
    runAbove: {
      label: "Run the cells above",
      icon: "play",
      disabled: socket.lost || position < 1,
      run: () => runAll.start(0, position),
    },
    runBelow: {
      label: "Run this cell and those below",
      icon: "play",
      disabled: socket.lost || position < 0,
      run: () => runAll.start(position),
    },
    frontMatter: {
      label: "Edit the title and parameters",
      icon: "sliders-horizontal",
      disabled: page.loaded.readOnly,
      run: () => editFrontMatter(page.file),
    },
    save: { label: "Save now", icon: "check", keys: "Ctrl S", scope: "page", run: () => page.file.save() },
  } satisfies Record<string, Command>;
}

function finding({ cells, outline, loaded }: Page) {
  const below = () => (cells.selected ? cells.position + 1 : cells.all.length);
  const insert = (sql: string) => cells.add(below(), "sql", sql).edit();
  const filter = () => find(document, "ksql-catalog input").focus();
  return {
    history: {
      label: "History of statements",
      icon: "history",
      keys: "H",
      run: () => pickFromHistory(loaded.connection, insert),
    },
    samples: {
      label: "Add sample data",
      icon: "waves",
      disabled: !samplesRoute(),
      run: () => addSampleData(cells, below()),
    },
    clearHistory: { label: "Clear the history", icon: "trash-2", disabled: loaded.readOnly, run: clearHistory },
    outline: { label: "Show the outline", icon: "list-tree", run: inSidebar(() => outline.show()) },
    filter: { label: "Filter the catalog", icon: "search", keys: "/", run: inSidebar(filter) },
    zone: { label: "Switch the time zone", icon: "clock", run: pickZone },
  } satisfies Record<string, Command>;
}

function inSidebar(action: () => void): () => void {
  return () => {
    if (!find(document, ".side").checkVisibility()) find(document, "[data-action=toggleSide]").click();
    action();
  };
}

function sharing(page: Page) {
  const { cells, params, loaded } = page;
  const { selected } = cells;
  const copyLink = (anchor?: string) => copyText(notebookLink(params.query, anchor), "the link");
  const copyCellLink = () => selected && copyLink(anchorOf(selected, cells.all, !loaded.readOnly));
  const openScreen = async () => {
    await page.file.save(); // A screen shows the file.
    location.assign(url(notebookPath(page.file.path, "screens")) + location.search);
  };
  const save = (extension: string, write: (report: Report) => Promise<Blob>) => () =>
    write(reportOf(page.file.path, cells.all, params.current, loaded.connection)).then(
      (content) => download(`${page.fileStem}-results.${extension}`, content),
      (error) => toast(`Nothing was downloaded. ${messageOf(error)}`),
    );
  return {
    notebookLink: { label: "Copy a link to the notebook", icon: "link", run: () => copyLink() },
    cellLink: { label: "Copy a link to the cell", icon: "link", disabled: !selected, run: copyCellLink },
    viewLink: {
      label: "Make a view-only link",
      icon: "lock",
      disabled: loaded.readOnly,
      run: () => offerViewLink({ ...loaded, path: page.file.path }, params, "runbook"),
    },
    onScreen: {
      label: selected && isOnScreen(selected) ? "Leave off the screen" : "Show on the screen",
      icon: "monitor",
      disabled: !selected,
      run: () => selected && toggleOnScreen(selected),
    },
    screen: { label: "Open as screen", icon: "monitor", run: openScreen },
    downloadMarkdown: { label: "Download Markdown with results", icon: "download", run: save("md", markdownReport) },
    downloadHtml: { label: "Download HTML with results", icon: "download", run: save("html", htmlReport) },
    migration: {
      label: "Save as the next migration",
      icon: "file-plus",
      disabled: loaded.readOnly,
      run: () => offerMigration(page),
    },
  } satisfies Record<string, Command>;
}
