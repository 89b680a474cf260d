import { h } from "../dom";

const hues = 6;

/** The page's tokens as colours that a canvas takes. */
export interface Theme {
  series: string[];
  card: string;
  rule: string;
  axis: string;
  tick: string;
  label: string;
  value: string;
  gap: string;
  /** How much larger than in a notebook text and marks are. */
  scale: number;
  font(size: number, weight?: number): string;
}

/** Resolves the tokens as the page has them now or, for a picture, in the light scheme. */
export function readTheme(scheme = "", scale = 1): Theme {
  const probe = document.body.appendChild(h("span"));
  probe.style.colorScheme = scheme;
  const colour = (token: string) => {
    probe.style.color = `var(--${token})`;
    return getComputedStyle(probe).color;
  };
  const { fontFamily } = getComputedStyle(probe);
  const theme = {
    series: Array.from({ length: hues }, (_, slot) => colour(hueOf(slot))),
    card: colour("bg-card"),
    rule: colour("line-faint"),
    axis: colour("line-strong"),
    tick: colour("text-3"),
    label: colour("text-2"),
    value: colour("text"),
    gap: colour("warn"),
    scale,
    font: (size: number, weight = 400) => `${weight} ${size}px ${fontFamily}`,
  };
  probe.remove();
  return theme;
}

/** The name of a slot's token. */
export function hueOf(slot: number): string {
  return `chart-${(slot % hues) + 1}`;
}

export function colourOf(theme: Theme, slot: number): string {
  return theme.series[slot % hues] as string;
}

/** Once the hues are used up, they come again with dashes. */
export function isDashed(slot: number): boolean {
  return slot >= hues;
}

/** Gives each series a slot among the colours, which it keeps for as long as it is shown. */
export class Slots {
  #slots = new Map<string, number>();

  assign(ids: string[]): number[] {
    const kept = new Map([...this.#slots].filter(([id]) => ids.includes(id)));
    const taken = new Set(kept.values());
    let free = 0;
    for (const id of ids) {
      while (taken.has(free)) free++;
      if (!kept.has(id)) kept.set(id, free++);
    }
    this.#slots = kept;
    return ids.map((id) => kept.get(id) as number);
  }
}
