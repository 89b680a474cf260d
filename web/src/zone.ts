const storageKey = "ksql-zone";
const dayMs = 86_400_000;
const wallClock = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:\.\d{1,3})?)?)?$/;

/** The one time zone in which the page shows and reads times. It dispatches "change" when the user switches it. */
export class Zone extends EventTarget {
  /** UTC has none, which spares a page the slow start of Intl's calendar. */
  #offsets?: Intl.DateTimeFormat;

  /** An IANA name, such as UTC or Asia/Kolkata. */
  name = "UTC";

  set(name: string): void {
    this.#offsets = name === "UTC" ? undefined : offsetsIn(name);
    this.name = name;
    this.dispatchEvent(new Event("change"));
  }

  /** How many milliseconds the zone's clocks are ahead of UTC at an instant. */
  offset(epochMs: number): number {
    const [, sign, ...parts] = this.#offsets?.format(epochMs).match(/GMT([+-])(\d+):(\d+)(?::(\d+))?/) ?? [];
    const seconds = parts.reduce((sum, part) => 60 * sum + Number(part ?? 0), 0);
    return (sign === "-" ? -1000 : 1000) * seconds;
  }

  /** Spells an instant as 2026-10-14 14:32:00.000. One outside the years 0 to 9999 has no such spelling. */
  format(epochMs: number): string | undefined {
    if (Number.isNaN(new Date(epochMs).getTime())) return undefined;
    const iso = new Date(epochMs + this.offset(epochMs)).toJSON();
    return iso?.length === 24 ? iso.slice(0, -1).replace("T", " ") : undefined;
  }

  /** Reads what format spells, with or without its last parts. A time that the clocks show twice is the earlier. */
  parse(text: string): number | undefined {
    const [, date, minutes = "00:00", seconds = ""] = text.trim().match(wallClock) ?? [];
    const wall = Date.parse(`${date}T${minutes}${seconds}Z`);
    if (!new Date(wall).toJSON()?.startsWith(`${date}`)) return undefined;
    const candidates = [wall - dayMs, wall + dayMs].map((near) => wall - this.offset(near));
    return candidates.find((instant) => instant + this.offset(instant) === wall);
  }
}

function offsetsIn(timeZone: string): Intl.DateTimeFormat {
  return new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
}

export const zone = new Zone();

/** Restores the zone that this browser last chose, and remembers each later choice. */
export function rememberZone(): void {
  try {
    zone.set(localStorage.getItem(storageKey) ?? "UTC");
    zone.addEventListener("change", () => localStorage.setItem(storageKey, zone.name));
  } catch {
    // Storage is switched off, so each page starts in UTC.
  }
}
