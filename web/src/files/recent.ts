import { atHome, request } from "../api";
import type { Library } from "./library";

/** Keeps the home page's list, which the server renders, in step with the workspace. */
export function bindRecent(list: HTMLElement, library: Library): void {
  library.addEventListener("change", async () => {
    const { listing } = library;
    const html = await request("GET", library.route(atHome("/files/recent"))).then(
      (response) => response.text(),
      () => undefined, // The top bar tells of a workbench that is down.
    );
    if (html === undefined || listing !== library.listing) return;
    const focused = list.querySelector<HTMLAnchorElement>("a:focus")?.href;
    list.innerHTML = html;
    [...list.querySelectorAll("a")].find(({ href }) => href === focused)?.focus();
  });
}
