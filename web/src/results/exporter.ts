import { call, messageOf, url } from "../api";
import { button, h, icon } from "../dom";
import { counted } from "../format";
import { toCsv, toJsonLines } from "../grid/formats";
import { toMarkdown } from "../grid/markdown";
import type { Table } from "../grid/table";
import type { Param } from "../live/messages";
import { type MenuEntry, menuButton } from "../menu";
import { type NoticeParts, type Notices, notice } from "../notice";
import { toast } from "../toast";
import { download } from "../transfer";
import type { Snapshot } from "./host";

/** What asks for a pull query again. */
export interface QuerySource {
  connection: string;
  sql: string;
  statement: number;
  above: string[];
  params: Param[];
}

/** What an export needs from its result. */
export interface Exported {
  fileStem(): string;
  shown(): Snapshot;
  /** Reports whether the user has sorted or filtered the rows. */
  arranged(): boolean;
  source?: QuerySource;
  notices: Notices;
}

interface Format {
  label: string;
  extension: string;
  write(table: Table, incomplete?: string): string;
}

const formats: Format[] = [
  { label: "CSV", extension: "csv", write: toCsv },
  { label: "JSON Lines", extension: "jsonl", write: toJsonLines },
  {
    label: "Markdown",
    extension: "md",
    write: ({ columns, rows }, incomplete) => toMarkdown(columns, rows) + (incomplete ? `\n${incomplete}\n` : ""),
  },
];

/** How far an export from the server has got. server/export.go says what the members mean. */
interface Progress {
  rows: number;
  done: boolean;
  warnings?: string[];
  error?: string;
}

/** Saves a result as a file: the rows that the page holds, or all of a pull query's, which is run again for that. */
export class Exporter {
  readonly button = menuButton("btn ghost small", () => this.#entries(), icon("download"), "Export");
  readonly #result: Exported;

  constructor(result: Exported) {
    this.#result = result;
  }

  #entries(): MenuEntry[] {
    const { source, arranged } = this.#result;
    const entries = (rows: string, save: (format: Format) => unknown) =>
      formats.map((format) => ({ label: `${rows} as ${format.label}`, run: () => save(format) }));
    const shown = entries("Rows shown", (format) => this.#saveShown(format));
    if (!source) return shown;
    const all = entries("All rows", (format) => this.#saveAll(source, format));
    return arranged() ? [...all, "separator", ...shown] : all;
  }

  #saveShown({ extension, write }: Format): void {
    const snapshot = this.#result.shown();
    download(`${this.#result.fileStem()}.${extension}`, new Blob([write(snapshot, snapshot.incomplete)]));
    this.#done(snapshot.rows.length, snapshot.incomplete);
  }

  /** The server starts the query first, so that a failure can be shown here and no file is begun for it. */
  async #saveAll({ connection, ...query }: QuerySource, { extension }: Format): Promise<void> {
    const request = { ...query, name: this.#result.fileStem(), format: extension };
    const exports = `/connections/${encodeURIComponent(connection)}/exports`;
    const soFar = h("span");
    const working = notice("info", { icon: "loader-circle", title: "Exporting all rows", aside: soFar });
    this.#result.notices.clear("export");
    this.#result.notices.show("export", working);
    try {
      const { id } = await call<{ id: string }>("POST", exports, request, { signal: null });
      Object.assign(h("a"), { href: url(`${exports}/${id}`), download: "" }).click();
      const { rows, warnings, error } = await follow(`${exports}/${id}/progress`, soFar);
      if (error) this.#say("error", { title: `The export broke off after ${counted(rows, "row")}`, detail: error });
      else this.#done(rows, warnings?.join("\n"));
    } catch (error) {
      this.#say("error", { title: "The export failed", detail: messageOf(error) });
    }
  }

  #done(rows: number, caveat?: string): void {
    const title = `Exported ${counted(rows, "row")}`;
    this.#result.notices.clear("export");
    if (caveat) this.#say("warning", { title, detail: caveat });
    else toast(title);
  }

  #say(level: "warning" | "error", parts: NoticeParts): void {
    const { notices } = this.#result;
    const dismiss = () => {
      notices.clear("export");
      this.button.focus();
    };
    const element = notice(level, { ...parts, action: button("btn small", dismiss, "Dismiss") });
    element.role = "alert";
    notices.show("export", element);
  }
}

/** Counts an export's rows in an element until it is done. The server paces the asking. */
async function follow(path: string, soFar: HTMLElement): Promise<Progress> {
  for (;;) {
    const progress = await call<Progress>("GET", path);
    if (progress.done) return progress;
    soFar.textContent = `${counted(progress.rows, "row")} so far`;
  }
}
