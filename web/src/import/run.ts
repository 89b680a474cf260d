import { url } from "../api";
import { button, fill, find, h, onActions, setText } from "../dom";
import { counted } from "../format";
import { notice } from "../notice";
import type { Catalog } from "../shell/catalog";
import { confirm } from "../shell/confirm";
import { toast } from "../toast";
import { capital, noteViews } from "./findings";
import type { Progress, Reply } from "./messages";
import { Upload } from "./upload";

/** Imports the rows of the same file from a line on. */
type GoOn = (source: string, line: number) => void;

/** The part of the dialog that asks, shows progress, stops, and says how an import ended. */
export class Run {
  readonly #dialog: HTMLDialogElement;
  readonly #route: string;
  #upload?: Upload;
  #agreed = false;
  active = false;

  constructor(dialog: HTMLDialogElement, route: string) {
    this.#dialog = dialog;
    this.#route = route;
    onActions(dialog, { stopImport: () => this.#upload?.stop() });
    dialog.addEventListener("cancel", (event) => this.active && event.target === dialog && event.preventDefault());
    dialog.addEventListener("close", () => this.#upload?.stop()); // A browser lets a second Escape through.
    addEventListener("beforeunload", (event) => this.#upload && event.preventDefault());
  }

  /** cluster names a real one. It resolves to nothing if the import did not start. */
  async start(source: string, form: FormData, cluster: string, goOn: GoOn): Promise<Reply | undefined> {
    if (this.active) return undefined;
    this.active = true;
    try {
      return (await this.#mayWrite(source, cluster)) ? await this.#send(source, form, goOn) : undefined;
    } finally {
      this.active = false;
    }
  }

  async #mayWrite(source: string, cluster: string): Promise<boolean> {
    const details = [`This writes the file's rows on ${cluster}. It is the first import into that cluster from here.`];
    const title = `Import into ${source.replaceAll("`", "")}?`;
    this.#agreed ||= !cluster || (await confirm({ title, details, action: "Import", harmless: true }));
    return this.#agreed;
  }

  async #send(source: string, form: FormData, goOn: GoOn): Promise<Reply> {
    form.append("yes", "true");
    fill(find(this.#dialog, ".ending"));
    this.#enter("running", ".stop");
    this.#show({ phase: "uploading", rows: 0, share: 0 });
    this.#upload = new Upload(this.#route, source, form, (progress) => this.#show(progress));
    const reply = await this.#upload.reply;
    this.#upload = undefined;
    const changed = reply.status === 200 || reply.created || reply.written || reply.unsure;
    this.#enter(changed ? "ended" : "choosing", changed ? ".close" : ".start");
    setText(find(this.#dialog, ".status"), "");
    if (!reply.faults) this.#end(reply, goOn);
    if (!this.#dialog.open) toast(reply.message);
    if (changed) {
      document.querySelector("ksql-explorer")?.dispatchEvent(new Event("stale"));
      void document.querySelector<Catalog>("ksql-catalog")?.refresh();
    }
    return reply;
  }

  #enter(state: string, focused: string): void {
    this.#dialog.dataset.state = state;
    find<HTMLFieldSetElement>(this.#dialog, "fieldset").disabled = state === "running";
    find(this.#dialog, focused).focus();
  }

  #show({ phase, rows, share }: Progress): void {
    find<HTMLProgressElement>(this.#dialog, "progress").value = share;
    const reached = phase === "uploading" ? `${Math.floor(100 * share)}%` : counted(rows, "row");
    setText(find(this.#dialog, ".status"), `${capital(phase)}: ${reached}`);
  }

  #end({ status, message, source, written, unsure, nextLine, notes }: Reply, goOn: GoOn): void {
    const link = source && written ? h("a", "btn small", `Open ${source}`) : undefined;
    if (link) link.href = url(`${this.#route}/sources/${encodeURIComponent(source ?? "")}`);
    const rest = source && nextLine && !unsure && button("btn small", () => goOn(source, nextLine), "Import the rest");
    const view = notice(status === 200 ? "info" : status === 409 ? "warning" : "error", {
      title: capital(message),
      icon: status === 200 ? "circle-check" : undefined,
      action: h("div", "row", rest || undefined, link),
    });
    view.role = "alert";
    fill(find(this.#dialog, ".ending"), view, ...noteViews(notes));
  }
}
