import { request } from "../api";
import { button, fill, h } from "../dom";
import { count } from "../format";

const lineBytes = 8;
const firstBytes = 96;
const moreBytes = 4096;

export async function fetchBytes(route: string, from: number, to: number, signal: AbortSignal): Promise<number[]> {
  const headers = { Range: `bytes=${from}-${to - 1}` };
  return [...new Uint8Array(await (await request("GET", route, undefined, { headers, signal })).arrayBuffer())];
}

export function hex(bytes: number[]): string {
  return bytes.map((byte) => byte.toString(16).padStart(2, "0")).join(" ");
}

/** A dump of bytes, which are fetched as they are asked for. `note` says how many are shown. */
export function hexDump(route: string, size: number, signal: AbortSignal, failed: (error: unknown) => void) {
  const [note, lines] = [h("span", "meta"), h("pre")];
  const digits = Math.max(4, (size - 1).toString(16).length);
  let shown = 0;
  const load = async (length: number) => {
    const from = shown;
    const bytes = await fetchBytes(route, from, from + length, signal);
    if (from !== shown) return;
    for (let at = 0; at < bytes.length; at += lineBytes) {
      const line = bytes.slice(at, at + lineBytes);
      const text = String.fromCharCode(...line).replace(/[^ -~]/g, ".");
      const address = h("span", "dim", (from + at).toString(16).padStart(digits, "0"));
      lines.append(address, `  ${hex(line).padEnd(3 * lineBytes)} `, h("span", "dim", text), "\n");
    }
    shown += bytes.length;
    fill(note, shown < size && `First ${count(shown)} of ${count(size)} bytes`);
    if (shown >= size && more.matches(":focus"))
      more.closest<HTMLElement>("[tabindex]")?.focus({ preventScroll: true });
    more.hidden = shown >= size;
  };
  const more = button("value-link", () => load(moreBytes).catch(failed), "Show more bytes");
  more.hidden = true;
  load(firstBytes).catch(failed);
  return { note, body: h("div", "", lines, more) };
}
