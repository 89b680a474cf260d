import { messageOf } from "../api";
import { find } from "../dom";
import type { MenuEntry, MenuItem } from "../menu";
import { announce, withdraw } from "../shell/announce";
import { matching, pick } from "../shell/picker";
import { hideToast, toast } from "../toast";
import { askName } from "./ask-name";
import type { Library } from "./library";
import { folderOf, join, nameOf, placeName, within } from "./paths";
import type { Item } from "./rows";
import { Trash } from "./trash";
import { chooseUpload } from "./upload";

/** What the user can do to notebooks and folders. A read-only workbench has none of it. */
export class Actions {
  readonly #library: Library;
  readonly #trash: Trash;
  #lastTrashed?: string;

  constructor(library: Library) {
    this.#library = library;
    this.#trash = new Trash(find(document, "#trash"), library);
  }

  /** What can be added to a folder. */
  additions(folder: string): MenuItem[] {
    return [
      { label: "New notebook", icon: "file-plus", keys: folder ? undefined : "N", run: () => this.newNotebook(folder) },
      { label: "New folder", icon: "folder-plus", run: () => this.newFolder(folder) },
      { label: "Upload .md or .sql files", icon: "upload", run: () => chooseUpload(this.#library, folder) },
    ];
  }

  workspaceMenu(): MenuItem[] {
    return [...this.additions(""), { label: "Show the trash", icon: "trash-2", run: () => this.showTrash() }];
  }

  menuFor(item: Item): MenuEntry[] {
    const folder = item.kind === "folder";
    return [
      ...(folder ? [...this.additions(item.path), "separator" as const] : []),
      { label: "Rename", icon: "pencil", keys: "F2", run: () => this.rename(item) },
      { label: "Move to a folder", icon: "folder-input", run: () => this.chooseFolder(item.path) },
      !folder && { label: "Duplicate", icon: "copy", run: () => this.duplicate(item.path) },
      "separator",
      { label: "Move to the trash", icon: "trash-2", keys: "Del", run: () => this.trash(item) },
    ];
  }

  newNotebook(folder: string): void {
    askName({
      title: "New notebook",
      about: `It is saved as a Markdown file in ${placeName(folder)}, named after its title.`,
      label: "Title",
      placeholder: "Untitled",
      action: "Create",
      submit: async (title) => {
        const { path } = await this.#library.change("/notebooks", { title, folder });
        return () => this.#library.visit(path);
      },
    });
  }

  newFolder(parent: string): void {
    askName({
      title: "New folder",
      about: `It is made in ${placeName(parent)}.`,
      label: "Name",
      action: "Create",
      submit: (name) => this.#changeAndReveal("/files/folder", { path: join(parent, name) }),
    });
  }

  rename({ kind, path }: Item): void {
    askName({
      title: `Rename ${nameOf(path)}`,
      about: "Links to it in other notebooks stay as they are written.",
      label: "Name",
      value: nameOf(path),
      action: "Rename",
      submit: (name) => {
        const extension = kind === "notebook" && !/\.(md|markdown)$/i.test(name) ? ".md" : "";
        return this.#changeAndReveal("/files/move", { from: path, to: join(folderOf(path), name + extension) });
      },
    });
  }

  chooseFolder(path: string): void {
    const choices = ["", ...this.#library.listing.folders]
      .filter((folder) => folder !== folderOf(path) && !within(folder, path))
      .map(
        (folder): MenuItem => ({
          label: folder || "The workspace",
          icon: "folder",
          run: () => this.move(path, folder),
        }),
      );
    const none = { choices, note: "There is no other folder. Make one with New folder." };
    pick({
      title: `Move ${nameOf(path)}`,
      placeholder: `Move ${nameOf(path)} to…`,
      list: (query) => (choices.length > 0 ? matching(choices, query) : none),
    });
  }

  move(from: string, folder: string): Promise<void> {
    return attempt(`${from} was not moved`, async () => {
      const { path } = await this.#library.change("/files/move", { from, to: join(folder, nameOf(from)) });
      this.#library.reveal(path);
      toast(`Moved ${nameOf(path)} to ${placeName(folder)}`);
    });
  }

  duplicate(original: string): Promise<void> {
    return attempt(`${original} was not duplicated`, async () => {
      const { path } = await this.#library.change("/files/duplicate", { path: original });
      this.#library.reveal(path);
      toast(`Duplicated as ${path}`, { label: "Open", run: () => this.#library.visit(path) });
    });
  }

  trash({ path }: Item): Promise<void> {
    return attempt(`${path} was not moved to the trash`, async () => {
      const { id, leftSome } = await this.#library.change<{ id: string; leftSome: boolean }>("/trash", { path });
      this.#lastTrashed = id;
      const message = leftSome
        ? `Moved the notebooks and images of ${path} to the trash. Its other files stay where they are.`
        : `Moved ${path} to the trash`;
      toast(message, { label: "Undo", run: () => this.undoTrash() });
    });
  }

  async undoTrash(): Promise<void> {
    const id = this.#lastTrashed;
    if (!id) return;
    this.#lastTrashed = undefined;
    hideToast();
    await attempt("It was not restored", async () => toast(`Restored ${await this.#trash.restore(id)}`));
  }

  showTrash(): Promise<void> {
    return this.#trash.show();
  }

  async #changeAndReveal(route: string, body: unknown): Promise<() => void> {
    const { path } = await this.#library.change(route, body);
    return () => this.#library.reveal(path);
  }
}

async function attempt(failure: string, action: () => Promise<void>): Promise<void> {
  withdraw();
  await action().catch((error) => announce("error", failure, messageOf(error)));
}
