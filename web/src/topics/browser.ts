import { messageOf } from "../api";
import { cause } from "../cause";
import { button, find, onActions } from "../dom";
import { onKeys } from "../keys";
import { openMenu } from "../menu";
import { Notices, notice } from "../notice";
import { poll } from "../poll";
import type { ProfilePanel } from "../profile/panel";
import { toast } from "../toast";
import { zone } from "../zone";
import { Drawer } from "./drawer";
import { copyRecords, exportEntries } from "./export";
import { between, paintBlank, paintFoot, type Standing } from "./foot";
import { Pager } from "./pager";
import { RecordTable } from "./table";
import { readSeek } from "./times";
import { Toolbar } from "./toolbar";
import type { Choices, Place, Seek, Selection, TopicRecord, TopicState } from "./wire";

const tailEveryMs = 400;

/** Joins the toolbar, the list of records and the drawer. */
export class RecordBrowser {
  readonly toolbar: Toolbar;
  readonly #root: HTMLElement;
  readonly #pager: Pager;
  readonly #table: RecordTable;
  readonly #drawer: Drawer;
  readonly #trouble: Notices;
  #state: TopicState;
  #tail?: AbortController;

  constructor(root: HTMLElement, route: string, state: TopicState, choices: Choices) {
    [this.#root, this.#state] = [root, state];
    this.toolbar = new Toolbar(root);
    this.toolbar.offer(state.ends.length, choices);
    this.#pager = new Pager(`${route}/scan`, this.#selection);
    this.#table = new RecordTable(root, (record) => this.#select(record, true));
    this.#drawer = new Drawer(root, route);
    this.#trouble = new Notices(find(root, ".record-trouble"));

    this.toolbar.addEventListener("select", () => this.showNewest());
    this.toolbar.addEventListener("reformat", () => this.#reread());
    this.toolbar.addEventListener("seek", () => this.#seekTyped());
    this.#pager.addEventListener("change", () => this.#paint());
    this.#table.scroller.addEventListener("scrollend", () => this.#paintWords());
    zone.addEventListener("change", () => this.#redraw());
    this.#bindKeys();
    onActions(root, {
      page: (source) => source.ariaDisabled || this.#page((source as HTMLButtonElement).value),
      stop: () => this.#stop(),
      previous: () => this.#step(-1),
      next: () => this.#step(1),
      close: () => this.#close(),
      copy: () => copyRecords(route, this.#pager),
      export: (source) => openMenu(source, exportEntries(route, this.#pager)),
    });

    this.profile();
    const offset = new URLSearchParams(location.search).get("offset");
    if (offset) void this.#land({ offset: Number(offset) }, true);
    else this.showNewest();
  }

  set state(state: TopicState) {
    this.#state = state;
    const { records, high, busy, selection } = this.#pager;
    const hasFirst = records.length === 0 && !selection.where && between(high, state.ends, selection.partition) > 0;
    if (hasFirst && !busy) this.showNewest();
    this.#paintWords();
  }

  toggleTail(on = !this.#tail): void {
    this.#tail?.abort();
    this.#tail = on ? new AbortController() : undefined;
    find(this.#root, "[data-action=tail]").ariaPressed = String(on);
    if (on) {
      this.#table.scroller.scrollTop = 0;
      const turn = async () => (this.#pager.busy || this.#tailState === "held" ? undefined : this.#pager.catchUp());
      poll(turn, tailEveryMs, this.#tail?.signal);
      void (this.#pager.high ? this.#pager.catchUp() : this.#pager.open(this.#selection));
    }
    this.#paintWords();
  }

  /** Says why records that name a schema are not read with it. */
  doubt(detail?: string): void {
    const action = button("btn small", () => location.reload(), "Reload");
    const title = "These records need their schema";
    if (detail) this.#trouble.show("formats", notice("warning", { title, detail, action }));
    else this.#trouble.clear("formats");
  }

  showNewest(): void {
    void this.#pager.open(this.#selection);
  }

  showRecord({ partition, offset }: Place): void {
    this.toolbar.choose("where", "");
    this.toolbar.choose("partition", String(partition));
    void this.#land({ offset }, true);
  }

  /** Reads from the same place again. */
  async #reread(): Promise<void> {
    this.profile();
    const { high, records } = this.#pager;
    await this.#pager.open(this.#selection, { from: high, limit: Math.max(100, records.length) });
    if (this.#table.current) this.#select(this.#table.current, false, "center");
  }

  /** Has the profile sample the topic anew, in the formats that are chosen. */
  profile(): void {
    find<ProfilePanel>(this.#root, "ksql-profile").follow(this.toolbar.formats, (place) => this.showRecord(place));
  }

  get #selection(): Selection {
    const { formats, partition, where } = this.toolbar;
    return { id: this.#state.id, formats, partition, where };
  }

  get #tailState(): Standing["tail"] {
    if (!this.#tail) return "off";
    return this.#table.scroller.scrollTop > 0 ? "held" : "on";
  }

  #bindKeys(): void {
    const jump = (index: number) => {
      const record = this.#pager.records.at(index);
      if (record) this.#select(record, false);
    };
    const [down, up] = [() => this.#step(1), () => this.#step(-1)];
    const cancel = () => (this.#pager.progress ? this.#stop() : this.#drawer.open && this.#close());
    const inGrid = {
      ArrowDown: down,
      ArrowUp: up,
      Home: () => jump(0),
      End: () => jump(-1),
      Enter: () => this.#enter(),
    };
    onKeys(this.#table.element, inGrid);
    onKeys(document.body, { j: down, k: up, Escape: cancel });
    this.toolbar.control("where").addEventListener("keydown", ({ key }) => key === "Escape" && this.#pager.stop());
  }

  /** The first opens the drawer, and the second goes into it. */
  #enter(): void {
    const record = this.#table.current ?? this.#pager.records[0];
    if (this.#drawer.open) this.#drawer.element.focus();
    else if (record) this.#select(record, true);
  }

  async #page(which: string): Promise<void> {
    if (which === "Newest") return this.showNewest();
    this.toggleTail(false);
    const { records } = this.#pager;
    const edge = which === "Newer" ? records[0] : records.at(-1);
    if (which === "Oldest") await this.#pager.open(this.#selection, { newer: true });
    else await this.#pager.extend(which === "Newer");
    this.#table.reveal(which === "Oldest" ? this.#pager.records.at(-1) : edge, which === "Older" ? "start" : "end");
  }

  #seekTyped(): void {
    const text = this.toolbar.control("seek").value.trim();
    const near = this.#table.current ?? this.#pager.records[0];
    try {
      if (text) void this.#land(readSeek(this.toolbar.control("by").value, text, near && Number(near.time)), false);
      else this.showNewest();
    } catch (error) {
      this.#trouble.show("records", notice("error", { title: messageOf(error) }));
    }
  }

  async #land(seek: Seek, open: boolean): Promise<void> {
    this.toggleTail(false);
    const record = await this.#pager.seek(this.#selection, seek);
    const { error, refusal, stopped, busy } = this.#pager;
    const missed = "offset" in seek && record?.offset !== seek.offset;
    if (record) this.#select(record, open && !missed, "center");
    if (error || refusal || stopped || busy || this.toolbar.where) return;
    if (!record) toast("No record is that late, so these are the newest.");
    else if (missed) toast("No record has that offset, so this is the next.");
  }

  #select(record: TopicRecord, open: boolean, block?: ScrollLogicalPosition): void {
    this.#table.select(record, block);
    if (open || this.#drawer.open) this.#drawer.show(record, this.#pager.selection.formats);
  }

  /** Past either end it reads on. */
  async #step(by: 1 | -1): Promise<void> {
    const neighbour = () => {
      const at = this.#pager.records.indexOf(this.#table.current as TopicRecord);
      return this.#pager.records[at < 0 ? 0 : at + by];
    };
    if (!neighbour() && !this.#pager.busy && !this.#tail) await this.#pager.extend(by < 0);
    const record = neighbour();
    if (record) this.#select(record, false);
  }

  #stop(): void {
    this.toggleTail(false);
    this.#pager.stop();
  }

  #close(): void {
    this.#drawer.close();
    this.#table.element.focus({ preventScroll: true });
  }

  #redraw(): void {
    this.#table.redraw(this.#pager.selection.formats);
    if (this.#table.current) this.#select(this.#table.current, false);
  }

  #paint(): void {
    const { records, error, refusal, selection } = this.#pager;
    this.#table.show(records, selection.formats, this.#tailState !== "on");
    const action = !this.#tail && button("btn small", () => this.#reread(), "Retry");
    const trouble = refusal
      ? { title: this.toolbar.where ? "The filter was not applied" : "That cannot be shown", detail: refusal }
      : error && { title: "The records cannot be read", detail: cause(error), action };
    if (trouble) this.#trouble.show("records", notice("error", trouble));
    else this.#trouble.clear("records");
    this.#paintWords();
  }

  #paintWords(): void {
    const standing = { pager: this.#pager, state: this.#state, tail: this.#tailState };
    paintFoot(this.#root, standing);
    paintBlank(this.#root, standing, () => {
      this.toolbar.choose("where", "");
      this.toolbar.control("where").focus();
      this.showNewest();
    });
  }
}
