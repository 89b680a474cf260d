import { call, messageOf } from "../api";
import { find } from "../dom";
import { counted } from "../format";
import { announce, withdraw } from "../shell/announce";
import { toast } from "../toast";
import type { Library } from "./library";
import { join, placeName } from "./paths";

const maxReasons = 5;

export function chooseUpload(library: Library, folder: string): void {
  const input = find<HTMLInputElement>(document, "#upload");
  input.value = "";
  input.onchange = () => upload(library, [...(input.files ?? [])], folder);
  input.click();
}

/** Adds files as notebooks. One that is refused does not hold up the others. */
export async function upload(library: Library, files: File[], folder: string): Promise<void> {
  const added: string[] = [];
  const reasons: string[] = [];
  withdraw();
  for (const file of files) {
    try {
      added.push(await send(library, file, folder));
    } catch (error) {
      reasons.push(messageOf(error));
    }
  }
  await library.refresh().catch(() => {}); // The next poll will.
  if (reasons.length > 0) tellRefusals(reasons);
  const [first] = added;
  if (!first) return;
  // Leaving a notebook's page would end its queries.
  if (files.length === 1 && !library.open) return library.visit(first);
  library.reveal(first);
  if (added.length > 1) toast(`Added ${counted(added.length, "notebook")} to ${placeName(folder)}`);
  else toast(`Added ${first}`, { label: "Open", run: () => library.visit(first) });
}

export function sizeLimit({ listing }: Library): string {
  return `${listing.maxSize / 2 ** 20} MiB`;
}

async function send(library: Library, file: File, folder: string): Promise<string> {
  if (file.size > library.listing.maxSize)
    throw new Error(`${file.name}: the file is too large: the limit is ${sizeLimit(library)}`);
  const body = await file.arrayBuffer().catch(() => {
    throw new Error(`${file.name}: the browser cannot read it. If it is a folder, upload the files in it.`);
  });
  const route = library.route("/files/upload", { path: join(folder, file.name) });
  const { path } = await call<{ path: string }>("POST", route, undefined, { body, headers: {} });
  return path;
}

function tellRefusals(reasons: string[]): void {
  const more = reasons.length > maxReasons ? [`and ${reasons.length - maxReasons} more`] : [];
  const title = `${counted(reasons.length, "file")} could not be uploaded`;
  announce("error", title, [...reasons.slice(0, maxReasons), ...more].join("\n"));
}
