import { call, messageOf } from "../api";
import { button, type Child, fill, find, h, icon, onActions, setText } from "../dom";
import { explorer } from "../explore/explorer";
import { refill } from "../explore/parts";
import { sendToNewNotebook, sendToNotebook } from "../explore/to-notebook";
import { count, counted, plural } from "../format";
import { onKeys } from "../keys";
import { notice, readFailure } from "../notice";
import { recall, remember } from "../session";
import type { Formats, Place } from "../topics/wire";
import { zone } from "../zone";
import { cellsOf } from "./cells";
import { StatementForm } from "./statement";
import { failureTable, fieldTable } from "./tables";
import type { Failure, Profile } from "./wire";

const afterTypingMs = 250;
const foldedKey = "ksql-profile-folded";

type View = "fields" | "failures" | "statement";

/** A sample of the page's topic: its fields, and the statement that would read it. */
export class ProfilePanel extends HTMLElement {
  readonly #topic = this.dataset.topic ?? "";
  readonly #printed = this.dataset.printed !== undefined;
  readonly #form = new StatementForm(find(this, ".profile-ddl"));
  readonly #summary = find(this, ".summary");
  readonly #notes = find(this, ".profile-notes");
  readonly #list = find(this, ".profile-list");
  readonly #failuresButton = button("jump", () => this.#toggle("failures"));
  #formats?: Formats;
  #showRecord?: (place: Place) => void;
  #profile?: Profile;
  #sample = "";
  #view: View = "fields";
  #request?: AbortController;
  #timer = 0;

  connectedCallback(): void {
    onActions(this, {
      fold: () => this.#fold(),
      resample: () => this.#resample(),
      preview: () => this.#toggle("statement"),
      create: () => this.#write(sendToNewNotebook),
      addToNotebook: () => this.#write(sendToNotebook),
    });
    onKeys(document.body, { p: () => this.#fold() });
    this.#form.addEventListener("change", () => {
      this.#cancel();
      this.#timer = window.setTimeout(() => this.#load(), afterTypingMs);
    });
    zone.addEventListener("change", () => this.#paint());
    if (recall(foldedKey, false)) this.#fold();
    if (this.#printed) this.follow({});
  }

  /** Samples the topic in the formats that the page reads it in. */
  follow(formats: Formats, showRecord?: (place: Place) => void): void {
    [this.#formats, this.#showRecord] = [formats, showRecord];
    this.#resample();
  }

  #fold(): void {
    const folded = this.classList.toggle("folded");
    find(this, "[data-action=fold]").ariaExpanded = String(!folded);
    remember(foldedKey, folded);
  }

  #resample(): void {
    this.#sample = "";
    if (this.#formats) void this.#load();
  }

  #cancel(): void {
    clearTimeout(this.#timer);
    this.#request?.abort();
  }

  /** Resolves to the profile for the wishes as they now are, or to nothing. */
  async #load(): Promise<Profile | undefined> {
    this.#cancel();
    this.#request = new AbortController();
    const { signal } = this.#request;
    if (!this.#sample) {
      const stop = button("jump", () => this.#stop(), "Cancel");
      fill(this.#summary, icon("loader-circle"), " Sampling… ", stop);
    }
    try {
      const body = { sample: this.#sample, formats: this.#formats, ...this.#form.wishes };
      const route = explorer().route("topics", this.#topic, "profile");
      this.#profile = await call<Profile>("POST", route, body, { signal });
      this.#sample = this.#profile.sample;
      this.#form.show(this.#profile);
      this.#paint();
      return this.#profile;
    } catch (error) {
      if (signal.aborted) return undefined;
      fill(this.#summary);
      fill(
        this.#notes,
        readFailure("The topic cannot be sampled", messageOf(error), () => this.#load()),
      );
      return undefined;
    }
  }

  #stop(): void {
    this.#cancel();
    fill(this.#summary, "Sampling was cancelled");
    find(this, "[data-action=resample]").focus();
  }

  /** It asks again, since the user may have typed since the last answer. */
  async #write(send: typeof sendToNotebook): Promise<void> {
    const profile = await this.#load();
    if (!profile) return;
    const cells = cellsOf(profile);
    if (cells) send(profile.name, cells);
    else this.#show("statement");
  }

  #toggle(view: View): void {
    this.#show(this.#view === view ? "fields" : view);
  }

  #show(view: View): void {
    this.#view = view;
    if (this.classList.contains("folded")) this.#fold();
    this.#paint();
    this.#list.scrollTop = 0;
  }

  #paint(): void {
    const profile = this.#profile;
    if (!profile) return;
    const { sampled, fields, failures = [], problem, notes = [] } = profile;
    if (sampled === 0 || (this.#view === "failures" && failures.length === 0)) this.#view = "fields";
    this.#paintHeader(profile);
    refill(
      this.#notes,
      ...(problem ? [notice("warning", { title: "This statement would be refused", detail: problem })] : []),
      ...notes.map((note) => h("p", "meta", icon("info"), note)),
    );
    this.#form.shown = this.#view === "statement";
    this.#list.hidden = this.#view === "statement" || !fields;
    const showRecord = this.#showRecord;
    const show = showRecord && (({ partition, offset }: Failure) => showRecord({ partition, offset: Number(offset) }));
    refill(this.#list, this.#view === "failures" ? failureTable(failures, show) : fieldTable(fields ?? []));
  }

  #paintHeader(profile: Profile): void {
    const focused = document.activeElement === this.#failuresButton;
    fill(this.#summary, ...this.#summaryOf(profile));
    if (focused) this.#failuresButton.focus();
    find(this, "[data-action=preview]").ariaPressed = String(this.#view === "statement");
    for (const control of this.querySelectorAll<HTMLButtonElement>("[data-action=preview], [data-action=create]")) {
      control.disabled = profile.sampled === 0;
    }
    const create = this.querySelector("[data-action=create] span");
    if (create) setText(create, profile.table ? "Create table" : "Create stream");
  }

  #summaryOf({ sampled, rows, tombstones = 0, failures = [] }: Profile): Child[] {
    if (sampled === 0) return [this.#printed ? "PRINT gave no records in time" : "No records to sample yet"];
    const which = `${this.#printed ? "Oldest" : "Newest"} ${counted(sampled, "record")}`;
    if (rows === undefined) return [`${which}, not tried`];
    setText(this.#failuresButton, `${count(failures.length)} would be skipped`);
    this.#failuresButton.ariaPressed = String(this.#view === "failures");
    const deleted = tombstones > 0 ? [h("b", "", count(tombstones)), ` ${plural(tombstones, "tombstone")}, `] : [];
    const skipped = failures.length > 0 ? this.#failuresButton : "none would be skipped";
    return [`${which}: `, h("b", "", count(rows)), ` ${plural(rows, "row")}, `, ...deleted, skipped];
  }
}
