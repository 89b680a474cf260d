import { call, messageOf, url } from "../api";
import { button, type Child, fill, find, h, icon, setText } from "../dom";
import { count, sizeText } from "../format";
import { pagedText } from "../grid/detail";
import { hasMembers } from "../grid/json";
import { Tree } from "../grid/tree";
import { notice } from "../notice";
import { copyText } from "../transfer";
import { isJsonFormat, spelled, spelledValue, windowText } from "./datum";
import { fetchBytes, hex, hexDump } from "./hex";
import { timeText } from "./times";
import type { Datum, Formats, TopicRecord } from "./wire";

const keyBytesShown = 32;

/** One record in full. It shows what the list has at once, then the start of what is long, and the rest on demand. */
export class Drawer {
  readonly element: HTMLElement;
  readonly #topicRoute: string;
  readonly #trouble = h("div");
  #loading = new AbortController();
  #route = "";
  #formats: Formats = {};

  constructor(root: HTMLElement, topicRoute: string) {
    this.element = find(root, ".record-drawer");
    this.#topicRoute = topicRoute;
  }

  get open(): boolean {
    return !this.element.hidden;
  }

  show(record: TopicRecord, formats: Formats): void {
    this.#loading.abort();
    this.#loading = new AbortController();
    this.#route = `${this.#topicRoute}/records/${record.partition}/${record.offset}`;
    this.#formats = formats;
    this.element.hidden = false;
    setText(find(this.element, "h2"), `Partition ${record.partition}, offset ${record.offset}`);
    fill(this.#trouble);
    const [decoded, keyBytes] = [h("div"), this.#keyBytes(record.key)];
    const draw = (known: TopicRecord) => fill(decoded, ...this.#decoded(known, keyBytes, draw));
    draw(record);
    fill(find(this.element, "header + div"), this.#trouble, decoded, this.#hex(record.value));
    if (isPartial(record)) this.#fetch(false).then(draw, this.#failure());
  }

  close(): void {
    this.#loading.abort();
    this.element.hidden = true;
  }

  #fetch(whole: boolean): Promise<TopicRecord> {
    const search = `?formats=${encodeURIComponent(JSON.stringify(this.#formats))}${whole ? "&whole" : ""}`;
    return call("GET", this.#route + search, undefined, { signal: this.#loading.signal });
  }

  #failure(): (error: unknown) => void {
    const { signal } = this.#loading;
    return (error) => {
      const title = "The rest of the record cannot be read";
      if (!signal.aborted) fill(this.#trouble, notice("error", { title, detail: messageOf(error) }));
    };
  }

  #decoded(record: TopicRecord, keyBytes: Child, draw: (whole: TopicRecord) => void): Child[] {
    const { key, value, headers = [], moreHeaders = 0 } = record;
    const showAll = (label: string) => {
      const load = () => this.#fetch(true).then(draw, this.#failure());
      return button("value-link", () => load().then(() => this.element.focus({ preventScroll: true })), label);
    };
    const long = key && (key.partial || key.text.length > 80);
    const summary = pairs(
      ["Time", timeText(record.time)],
      !long && ["Key", ...spelled(key, this.#formats.key)],
      key?.window && ["Window", windowText(key.window)],
      !!keyBytes && ["Key bytes", keyBytes],
    );
    const listed = (all: TopicRecord) => (all.headers ?? []).map((one) => `${one.name}: ${one.value?.text ?? ""}`);
    return [
      h("div", "record-part", summary),
      long && this.#datum("key", key, showAll),
      value?.size ? this.#datum("value", value, showAll) : part("Value", [], h("p", "mono", ...spelledValue(record))),
      part(
        "Headers",
        [
          h("span", "meta", headers.length ? count(headers.length + moreHeaders) : "None"),
          headers.length > 0 && this.#copier("headers", (all) => listed(all).join("\n")),
        ],
        headers.length > 0 && pairs(...headers.map(({ name, value }): Pair => [name, ...spelled(value)])),
        hasPartialHeaders(record) && showAll("Show all headers"),
      ),
    ];
  }

  #datum(name: "key" | "value", datum: Datum, showAll: (label: string) => Child): HTMLElement {
    const { text, format, size, partial, problem } = datum;
    const save = h("a", "btn ghost icon small", icon("download"));
    Object.assign(save, { href: url(`${this.#route}/${name}`), download: "" });
    save.title = save.ariaLabel = `Download the ${name}`;
    const tree = !partial && isJsonFormat(datum) && hasMembers(text);
    const inDump = format === "HEX" && name === "value";
    return part(
      name === "key" ? "Key" : "Value",
      [
        h("span", "meta clip", `${format} · ${sizeText(size)}`),
        this.#copier(name, (all) => all[name]?.text ?? ""),
        save,
      ],
      problem && h("p", "warn", `Not ${this.#formats[name]}: ${problem}.`),
      !inDump && (tree ? new Tree(text).element : partial ? h("pre", "", `${text.slice(0, 600)}…`) : pagedText(text)),
      !inDump && partial && showAll(`Show all ${sizeText(size)}`),
    );
  }

  #copier(what: string, textOf: (whole: TopicRecord) => string): HTMLElement {
    const copy = () => this.#fetch(true).then((all) => copyText(textOf(all), `the ${what}`), this.#failure());
    const copier = button("btn ghost icon small end", copy, icon("copy"));
    copier.title = copier.ariaLabel = `Copy the ${what}`;
    return copier;
  }

  #keyBytes(key: Datum | undefined): Child {
    if (!key?.size) return false;
    const element = h("span");
    const show = (bytes: number[]) => fill(element, hex(bytes), key.size > bytes.length && "…");
    fetchBytes(`${this.#route}/key`, 0, keyBytesShown, this.#loading.signal).then(show, this.#failure());
    return element;
  }

  #hex(value: Datum | undefined): Child {
    if (!value?.size) return false;
    const { note, body } = hexDump(`${this.#route}/value`, value.size, this.#loading.signal, this.#failure());
    body.className = "hex-dump";
    return part("Hex", [note], body);
  }
}

type Pair = [term: string, ...details: Child[]] | false | undefined;

function pairs(...all: Pair[]): HTMLElement {
  return h("dl", "", ...all.flatMap((one) => (one ? [h("dt", "", one[0]), h("dd", "mono", ...one.slice(1))] : [])));
}

function part(title: string, head: Child[], ...body: Child[]): HTMLElement {
  return h("div", "record-part", h("div", "row", h("h3", "", title), ...head), ...body);
}

function hasPartialHeaders({ headers, moreHeaders }: TopicRecord): boolean {
  return Boolean(moreHeaders || headers?.some(({ value }) => value?.partial));
}

function isPartial(record: TopicRecord): boolean {
  return record.key?.partial || record.value?.partial || hasPartialHeaders(record);
}
