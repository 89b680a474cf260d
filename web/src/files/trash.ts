import { call, messageOf } from "../api";
import { button, fill, find, h, icon, onActions, setText } from "../dom";
import { counted, dateAndTime } from "../format";
import { confirm } from "../shell/confirm";
import type { Library } from "./library";
import { folderOf, nameOf } from "./paths";

/** What notebooks/trash.go sends. */
interface Trashed {
  id: string;
  path: string;
  folder: boolean;
  deleted: string;
}

/** The dialog that lists the trash. */
export class Trash {
  readonly #dialog: HTMLDialogElement;
  readonly #library: Library;
  #items: Trashed[] = [];

  constructor(dialog: HTMLDialogElement, library: Library) {
    this.#dialog = dialog;
    this.#library = library;
    onActions(dialog, { emptyTrash: () => this.#purge(this.#items, counted(this.#items.length, "item")) });
  }

  async show(): Promise<void> {
    this.#draw([], "Loading…");
    this.#dialog.showModal();
    await this.#update(async () => "");
  }

  /** Resolves to the path that the item has now. */
  async restore(id: string): Promise<string> {
    const { path } = await this.#library.change("/trash/restore", { id });
    this.#library.reveal(path);
    return path;
  }

  async #purge(items: Trashed[], what: string): Promise<void> {
    const question = {
      title: `Delete ${what} for good?`,
      details: ["This cannot be undone."],
      action: "Delete for good",
    };
    if (!(await confirm(question))) return;
    await this.#update(async () => {
      await this.#library.change("/trash/purge", { ids: items.map(({ id }) => id) });
      return `Deleted ${what} for good.`;
    });
  }

  /** Does something that resolves to its outcome in words, and then shows the trash as it is. */
  async #update(action: () => Promise<string>): Promise<void> {
    let failed = false;
    const outcome = await action().catch((error) => {
      failed = true;
      return messageOf(error);
    });
    try {
      const items = await call<Trashed[]>("GET", this.#library.route("/trash"));
      const state = items.length > 0 ? "Items stay here until you delete them for good." : "The trash is empty.";
      this.#draw(items, outcome || state, failed);
    } catch (error) {
      this.#draw(this.#items, `The trash cannot be listed. ${messageOf(error)}`, true);
    }
  }

  #draw(items: Trashed[], status: string, failed = false): void {
    const list = find(this.#dialog, "ul");
    const position = [...list.children].findIndex((row) => row.contains(document.activeElement));
    this.#items = items;
    fill(list, ...items.map((item) => this.#row(item)));
    list.hidden = find(this.#dialog, "[data-action=emptyTrash]").hidden = items.length === 0;
    find(this.#dialog, "[role=status]").classList.toggle("danger", failed);
    setText(find(this.#dialog, "[role=status]"), status);
    const heir = position < 0 ? null : (list.children[position] ?? list.lastElementChild)?.querySelector("button");
    if (heir || items.length === 0) (heir ?? find(this.#dialog, "[autofocus]")).focus();
  }

  #row(item: Trashed): HTMLElement {
    const { id, path, folder, deleted } = item;
    const restored = async () => {
      const now = await this.restore(id);
      return now === path ? `Restored ${path}.` : `Restored as ${now}, since ${path} is taken.`;
    };
    const restore = button("btn small", () => this.#update(restored), icon("undo-2"), "Restore");
    const purge = button("btn ghost icon small", () => this.#purge([item], path), icon("x"));
    restore.ariaLabel = `Restore ${path}`;
    purge.ariaLabel = purge.title = `Delete ${path} for good`;
    const when = h("span", "meta end", dateAndTime(Date.parse(deleted)));
    const name = h("span", "clip", nameOf(path), " ", h("span", "meta", folderOf(path)));
    name.title = path;
    return h("li", "row", icon(folder ? "folder" : "file-text"), name, when, restore, purge);
  }
}
