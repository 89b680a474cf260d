import { zone } from "./zone";

const dayMs = 86_400_000;
const grouped = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

/** Groups digits. It is for counters: a value in a grid is shown as the server spelled it. */
export function count(n: number): string {
  return grouped.format(n);
}

export function plural(n: number, noun: string): string {
  return n === 1 ? noun : `${noun}s`;
}

export function counted(n: number, noun: string): string {
  return `${count(n)} ${plural(n, noun)}`;
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.max(1, Math.round(ms))} ms`;
  const seconds = Math.floor(ms / 1000);
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** A duration in its largest unit alone. */
export function roughly(ms: number): string {
  if (ms >= 2 * dayMs) return `${Math.floor(ms / dayMs)} days`;
  return duration(Math.max(ms, 1000)).split(" ", 2).join(" ");
}

/** The time of day, with the name of the page's zone. */
export function clock(epochMs: number): string {
  return `${zone.format(epochMs)?.slice(11, 19)} ${zone.name}`;
}

/** A date and its time to the minute, with the name of the page's zone. */
export function dateAndTime(epochMs: number): string {
  return `${zone.format(epochMs)?.slice(0, 16)} ${zone.name}`;
}

export function sizeText(bytes: number): string {
  if (bytes < 10_000) return `${count(bytes)} ${bytes === 1 ? "byte" : "bytes"}`;
  if (bytes >= 1e9) return `${(bytes / 1e9).toFixed(1)} GB`;
  return bytes < 1e6 ? `${count(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
