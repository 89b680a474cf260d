import { h } from "./dom";
import { toast } from "./toast";

/** Long enough for the browser to have begun the download. */
const keepMs = 60_000;

export function download(fileName: string, content: Blob): void {
  const link = h("a");
  link.href = URL.createObjectURL(content);
  link.download = fileName;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), keepMs);
}

/** Copies text and says so. What is copied is named as in "3 rows" or "the link". */
export async function copyText(text: string, what: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    toast(`Copied ${what}`);
  } catch {
    toast("The browser did not allow copying. It does so only on localhost or over HTTPS.");
  }
}
