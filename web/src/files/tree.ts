import { arrange, find, h, setText } from "../dom";
import { counted } from "../format";
import { openMenu } from "../menu";
import { recall, remember } from "../session";
import type { Actions } from "./actions";
import type { Library } from "./library";
import { folderOf } from "./paths";
import { keyOf, paintRow, rowElement } from "./row-view";
import { type Item, type Row, Rows, rowFor } from "./rows";

/** The sidebar's notebooks and folders, with the keys of a file manager. */
export class Tree {
  readonly #library: Library;
  readonly #actions?: Actions;
  readonly #element: HTMLElement;
  readonly #note: HTMLElement;
  /** The page writes in it, so it is one element for good, and always in the document. */
  readonly #liveCount = h("span", "meta live-count");
  readonly #storageKey: string;
  readonly #model: Rows;
  #rows: Row[] = [];
  #elements = new Map<string, HTMLElement>();
  /** The row that Tab stops at. */
  #current?: Row;

  /** Without actions, nothing can be changed. */
  constructor(panel: HTMLElement, library: Library, actions?: Actions) {
    this.#library = library;
    this.#actions = actions;
    this.#element = find(panel, "[role=tree]");
    this.#note = find(panel, ".note");
    this.#storageKey = `ksql-folders:${library.listing.workspace}`;
    this.#model = new Rows(recall<string[]>(this.#storageKey, []));
    this.#listen();
    this.#load();
    this.#makeCurrent(this.#show(library.open?.path ?? "") ?? this.#current);
  }

  #listen(): void {
    const on = <Name extends keyof HTMLElementEventMap>(
      name: Name,
      handle: (row: Row, event: HTMLElementEventMap[Name]) => void,
    ) =>
      this.#element.addEventListener(name, (event) => {
        const row = this.#rows.find((row) => this.#elementOf(row)?.contains(event.target as Node));
        if (row) handle(row, event);
      });
    on("focusin", (row) => this.#makeCurrent(row));
    on("click", (row, event) => this.#click(row, event));
    on("keydown", (row, event) => this.#press(row, event));
    on("contextmenu", (row, event) => this.#openMenu(row) && event.preventDefault());
    this.#library.addEventListener("change", () => this.#load());
    this.#library.addEventListener("reveal", (event) => this.#reveal((event as CustomEvent<string>).detail));
    this.#library.open?.addEventListener("moved", () => this.#show(this.#library.open?.path ?? ""));
  }

  #load(): void {
    const { listing } = this.#library;
    this.#model.load(listing);
    this.#draw();
    const cut = listing.truncated && `Only the first ${counted(listing.notebooks.length, "notebook")} are listed.`;
    setText(this.#note, cut || (this.#rows.length === 0 ? "The workspace has no notebooks." : ""));
  }

  #show(path: string): Row | undefined {
    this.#model.reveal(path);
    this.#draw();
    const row = rowFor(this.#rows, path);
    this.#elementOf(row)?.scrollIntoView({ block: "nearest" });
    return row;
  }

  /** Shows what the user has just made or moved. A dialog cannot hand the focus back to a row that it renamed. */
  #reveal(path: string): void {
    const row = this.#show(path);
    const focusLost = document.activeElement?.matches("body, dialog:not([open]) *");
    if (this.#hasFocus || focusLost) this.#focus(row);
  }

  /** Rows that stay keep their elements, and so the focus. If the focused one goes, its neighbour takes over. */
  #draw(): void {
    const hadFocus = this.#hasFocus;
    const position = this.#position(this.#current);
    this.#rows = this.#model.list();
    const editable = this.#actions !== undefined;
    const kept = new Map(this.#rows.map((row) => [keyOf(row), this.#elementOf(row) ?? rowElement(row, editable)]));
    this.#elements = kept;
    arrange(this.#element, [...kept.values()]);
    this.#makeCurrent(
      this.#rows[this.#position(this.#current)] ?? this.#rows[Math.max(0, position)] ?? this.#rows.at(-1),
    );
    if (hadFocus && !this.#hasFocus) this.#focus(this.#current);
    this.#placeLiveCount();
    remember(this.#storageKey, [...this.#model.expanded]);
  }

  #makeCurrent(current?: Row): void {
    this.#current = current;
    for (const row of this.#rows) {
      const open = row.kind === "notebook" && row.path === this.#library.open?.path;
      paintRow(this.#elementOf(row) as HTMLElement, row, { open, tabStop: row === current });
    }
  }

  #placeLiveCount(): void {
    const label = this.#elementOf(rowFor(this.#rows, this.#library.open?.path ?? ""))?.querySelector(".clip");
    this.#liveCount.hidden = !label;
    (label ?? this.#element).after(this.#liveCount);
  }

  #click(row: Row, event: MouseEvent): void {
    const target = event.target as Element;
    if (target.closest("button")) this.#openMenu(row);
    else if (!target.closest("a") || !(event.ctrlKey || event.metaKey || event.shiftKey)) {
      event.preventDefault();
      this.#activate(row);
    }
  }

  #press(row: Row, event: KeyboardEvent): void {
    const onButton = event.target instanceof HTMLButtonElement && (event.key === "Enter" || event.key === " ");
    const chord = event.ctrlKey || event.metaKey ? `Ctrl ${event.key}` : event.key;
    const act = this.#moves(row)[chord] ?? this.#edits(row)[chord];
    if (!act || onButton || event.altKey) return;
    event.preventDefault();
    act();
  }

  #moves(row: Row): Record<string, () => void> {
    const next = this.#rows[this.#position(row) + 1];
    const parent = row.kind === "more" ? row.path : folderOf(row.path);
    return {
      ArrowDown: () => this.#focus(next),
      ArrowUp: () => this.#focus(this.#rows[this.#position(row) - 1]),
      Home: () => this.#focus(this.#rows[0]),
      End: () => this.#focus(this.#rows.at(-1)),
      ArrowRight: () =>
        row.expanded === false ? this.#activate(row) : next && next.level > row.level && this.#focus(next),
      ArrowLeft: () => (row.expanded ? this.#activate(row) : this.#focus(rowFor(this.#rows, parent))),
      Enter: () => this.#activate(row),
      " ": () => this.#activate(row),
    };
  }

  #edits(row: Row): Record<string, () => void> {
    const actions = this.#actions;
    if (!actions || !isItem(row)) return {};
    return {
      F2: () => actions.rename(row),
      Delete: () => actions.trash(row),
      "Ctrl Backspace": () => actions.trash(row),
      "Ctrl z": () => actions.undoTrash(),
    };
  }

  #activate({ kind, path }: Row): void {
    if (kind === "notebook") return void this.#library.visit(path);
    if (kind === "more") this.#model.showMore(path);
    else if (!this.#model.expanded.delete(path)) this.#model.expanded.add(path);
    this.#draw();
  }

  /** Reports whether the row has a menu. */
  #openMenu(row: Row): boolean {
    const opener = this.#elementOf(row)?.querySelector("button");
    if (!opener || !this.#actions || !isItem(row)) return false;
    openMenu(opener, this.#actions.menuFor(row));
    return true;
  }

  get #hasFocus(): boolean {
    return this.#element.contains(document.activeElement);
  }

  #focus(row?: Row): void {
    this.#elementOf(row)?.focus();
  }

  #elementOf(row?: Row): HTMLElement | undefined {
    return row && this.#elements.get(keyOf(row));
  }

  #position(row?: Row): number {
    return this.#rows.findIndex(({ kind, path }) => kind === row?.kind && path === row.path);
  }
}

function isItem(row: Row): row is Row & Item {
  return row.kind !== "more";
}
