import { messageOf, notebookPath, request, url } from "../api";
import { button, type Child, h } from "../dom";
import { explorer } from "../explore/explorer";
import { anchor } from "../explore/parts";
import { confirm } from "../shell/confirm";
import { toast } from "../toast";
import { zone } from "../zone";
import { SectionTable } from "./table";

/** As in server/view_links.go. */
export interface Link {
  id: string;
  kind: "screen" | "runbook";
  path: string;
  label?: string;
  created: string;
  expires?: string;
  /** Its connection, or nothing if the workbench does not have that now. */
  on: string;
}

export class LinkList extends SectionTable {
  readonly #changed: () => void;

  constructor(changed: () => void) {
    const empty = "There are none. Make one with View link on a screen, or Share on a notebook.";
    super("View-only links", "They work without the token", empty, [
      "Notebook",
      "Opens",
      "For",
      "Made",
      "Expires",
      "#Action",
    ]);
    this.#changed = changed;
  }

  show(links: Link[]): void {
    this.fill(
      links.map((link) => [
        link.path.startsWith(".")
          ? h("span", "dim", "A deleted notebook")
          : anchor(url(notebookPath(link.path)), link.path),
        `The ${link.kind}${link.on && link.on !== explorer().connection ? `, on ${link.on}` : ""}`,
        link.label,
        minuteOf(link.created),
        expiryOf(link),
        this.#revoker(link),
      ]),
    );
  }

  #revoker(link: Link): HTMLElement {
    const revoker = button("btn small", () => this.#revoke(link), "Revoke");
    revoker.dataset.link = link.id; // So that it is not taken for that of the row before.
    return revoker;
  }

  async #revoke({ id, path, label }: Link): Promise<void> {
    const details = [`Every display that uses this link to ${path}${label ? ` (${label})` : ""} goes blank at once.`];
    if (!(await confirm({ title: "Revoke the link?", details, action: "Revoke" }))) return;
    await request("DELETE", explorer().route("links", id)).catch((error) =>
      toast(`It still works. ${messageOf(error)}`),
    );
    this.#changed();
  }
}

function expiryOf({ expires, on }: Link): Child {
  if (expires && Date.parse(expires) <= Date.now()) return h("span", "badge", "Expired");
  if (!on) return h("span", "badge warn", "Its connection is not here");
  return expires ? minuteOf(expires) : "Never";
}

function minuteOf(time: string): string {
  return zone.format(Date.parse(time))?.slice(0, 16) ?? time;
}
