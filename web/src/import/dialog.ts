import { call, connectionRoute, messageOf, RequestError } from "../api";
import { button, type Child, fill, find, h, onActions, setText } from "../dom";
import { highlight } from "../editor/ksql-language";
import { counted, sizeText } from "../format";
import { notice } from "../notice";
import { Choices } from "./choices";
import { capital, faultViews, noteViews } from "./findings";
import type { Fix, Previewed } from "./messages";
import { Run } from "./run";
import { Sheet } from "./sheet";

/** A preview is sent this much of a file, which is more than the longest row, in UTF-16 too. */
const headBytes = 3 << 20;
const maxBytes = 4 * 2 ** 30;
const formatNames: Record<string, string> = { "\t": "TSV", ";": "CSV with semicolons", "|": "CSV with bars" };

/** Lets the user choose a file, and say how it is read and where it goes. Each change asks for a new preview. */
export class ImportDialog {
  readonly #dialog: HTMLDialogElement;
  readonly #route: string;
  readonly #choices: Choices;
  readonly #sheet: Sheet;
  readonly #run: Run;
  #file?: File;
  /** The newest preview, which is undefined if it has faults or has failed. */
  #checked: Promise<Previewed | undefined> = Promise.resolve(undefined);
  #previewing = new AbortController();

  constructor(dialog: HTMLDialogElement) {
    this.#dialog = dialog;
    this.#route = connectionRoute(dialog.dataset.connection ?? "");
    const [form, picker] = [find<HTMLFormElement>(dialog, "form"), find<HTMLInputElement>(dialog, "[type=file]")];
    this.#choices = new Choices(form);
    this.#sheet = new Sheet(find(dialog, ".sheet"), this.#choices);
    this.#run = new Run(dialog, this.#route);
    form.addEventListener("change", () => this.#refresh());
    picker.addEventListener("change", () => {
      if (picker.files?.[0]) this.#take(picker.files[0]);
      picker.value = "";
    });
    onActions(dialog, {
      chooseImport: () => picker.click(),
      importOptions: () => this.#showOptions(),
      startImport: () => void this.#start(),
    });
  }

  open(source?: string, file?: File): void {
    const wasOpen = this.#dialog.open;
    if (this.#run.active || (!wasOpen && document.querySelector("dialog[open]"))) return;
    if (!wasOpen) {
      this.#choices.aimAt(source);
      this.#showOptions(false);
      // The preview tells of a connection that fails.
      call<string[]>("GET", `${this.#route}/imports/targets`).then(
        (names) => this.#choices.listSources(names),
        () => {},
      );
    }
    this.#take(file);
    if (!wasOpen) this.#dialog.showModal();
    find(this.#dialog, file ? "[name=into]" : ".no-file .btn").focus();
  }

  #take(file?: File): void {
    this.#file = file;
    this.#previewing.abort();
    this.#dialog.dataset.state = file ? "choosing" : "empty";
    this.#sheet.clear();
    this.#say();
    for (const part of [".file-facts", ".status", ".create-statement pre", ".ending"]) fill(find(this.#dialog, part));
    setText(find(this.#dialog, ".file-name"), file?.name ?? "");
    if (!file) return;
    this.#choices.reset(file);
    this.#refresh();
    find(this.#dialog, "[name=into]").focus();
  }

  #refresh(): void {
    this.#previewing.abort();
    this.#previewing = new AbortController();
    const { signal } = this.#previewing;
    this.#dialog.ariaBusy = "true";
    setText(find(this.#dialog, ".status"), "Reading the file…");
    this.#checked = this.#preview(signal)
      .catch((error) => {
        if (!signal.aborted) this.#fail(error);
        return undefined;
      })
      .then((checked) => {
        if (signal.aborted) return undefined;
        this.#dialog.ariaBusy = null;
        find(this.#dialog, ".start").ariaDisabled = String(!checked);
        return checked;
      });
  }

  async #preview(signal: AbortSignal): Promise<Previewed | undefined> {
    const file = this.#file as File;
    if (file.size > maxBytes)
      throw new Error("The file is over the limit of 4 GiB. The command workbench import has none.");
    const query = `source=${encodeURIComponent(this.#choices.source)}${file.size > headBytes ? "&cut" : ""}`;
    const answer = await call<Previewed>("POST", `${this.#route}/imports/preview?${query}`, undefined, {
      body: this.#choices.toForm(file.slice(0, headBytes), file.name),
      headers: {},
      signal,
    });
    signal.throwIfAborted();
    if (this.#choices.keepOnly(answer.preview)) return this.#preview(signal);
    this.#show(answer);
    return answer.preview.faults ? undefined : answer;
  }

  #show({ preview, cluster }: Previewed): void {
    const { json, separator, columns, rows, whole, create, oneByOne, notes } = preview;
    this.#dialog.classList.toggle("json", json);
    this.#choices.showTimes(preview);
    this.#sheet.show(preview);
    const slow = cluster && oneByOne && notice("warning", { title: "This will be slow", detail: oneByOne });
    this.#say(...faultViews(preview, (fix) => this.#apply(fix)), slow, ...noteViews(notes));
    fill(find(this.#dialog, ".create-statement pre"), ...(create ? highlight(create) : []));
    const format = columns && (json ? "JSON" : (formatNames[separator] ?? "CSV"));
    setText(find(this.#dialog, ".file-facts"), [sizeText(this.#file?.size ?? 0), format].filter(Boolean).join(" · "));
    const checked = whole
      ? `${counted(rows, "row")}, all checked`
      : `Checked the first ${counted(rows, "row")}. The rest are checked before any is written.`;
    setText(find(this.#dialog, ".status"), columns ? checked : "");
  }

  #fail(error: unknown): void {
    const mayPass = error instanceof RequestError && (error.status === 0 || error.status >= 500);
    const action = mayPass && button("btn small", () => this.#refresh(), "Retry");
    this.#say(notice("error", { title: capital(messageOf(error)), action }));
    setText(find(this.#dialog, ".status"), "");
  }

  #say(...findings: Child[]): void {
    const list = find(this.#dialog, ".findings");
    const hadFocus = list.contains(document.activeElement);
    fill(list, ...findings);
    if (hadFocus) (list.querySelector("button") ?? find(this.#dialog, ".start")).focus();
  }

  #apply(fix: Fix): void {
    const field = this.#choices.apply(fix);
    if (field?.closest("#import-options")) this.#showOptions(true);
    if (field) field.focus();
    else this.#refresh();
  }

  #showOptions(shown = find(this.#dialog, "#import-options").hidden !== false): void {
    find(this.#dialog, "#import-options").hidden = !shown;
    find(this.#dialog, "[aria-controls=import-options]").ariaExpanded = String(shown);
  }

  async #start(): Promise<void> {
    const [file, checked] = [this.#file, await this.#checked];
    if (!checked || !file) {
      this.#dialog.querySelector<HTMLElement>(".findings button")?.focus();
      return;
    }
    const form = this.#choices.toForm(file, file.name, checked.preview);
    const reply = await this.#run.start(this.#choices.source, form, checked.cluster, (source, line) => {
      this.#dialog.dataset.state = "choosing";
      this.#choices.aimAt(source);
      for (const { name, into } of checked.preview.columns ?? []) this.#choices.change(name, { into });
      this.#apply({ option: "skip", value: `1-${line - 1}`, means: "" });
      void this.#start();
    });
    if (reply?.faults) {
      this.#say(...faultViews(reply, (fix) => this.#apply(fix)), h("p", "meta", "Nothing was written."));
    }
  }
}
