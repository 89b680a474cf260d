import type { Option } from "./server";

export interface Match {
  option: Option;
  /** The part of the label that was typed. */
  from: number;
  to: number;
}

/** Fewer letters than this must start a word of the label. */
const lettersToMatchInside = 3;

/** Keeps the options that have the typed text: first the whole label, then its start, then a word's start, then anywhere. */
export function narrow(options: Option[], typed: string): Match[] {
  const wanted = typed.replace(/^['`"]/, "").toLowerCase();
  const ranks: Match[][] = [[], [], [], []];
  for (const option of options) {
    const label = option.label.toLowerCase();
    const word = wordStart(label, wanted);
    const from = word < 0 && wanted.length >= lettersToMatchInside ? label.indexOf(wanted) : word;
    const rank = label === wanted ? 0 : word === 0 ? 1 : word > 0 ? 2 : 3;
    if (from >= 0) ranks[rank]?.push({ option, from, to: from + wanted.length });
  }
  return ranks.flat();
}

function wordStart(label: string, wanted: string): number {
  let at = label.indexOf(wanted);
  while (at > 0 && /[a-z\d]/.test(label.charAt(at - 1))) at = label.indexOf(wanted, at + 1);
  return at;
}

/** Gives the words of an insertion the letter case of what was typed, but not those in quotes, where it matters. */
export function inCaseOf(typed: string, insert: string): string {
  if (!/^\w*[a-z]/i.test(typed)) return insert;
  const lower = typed === typed.toLowerCase();
  return insert.replace(/`[^`]*`|'[^']*'|\$\{\w*\}|(\w+)/g, (part, word?: string) => {
    if (!word) return part;
    return lower ? word.toLowerCase() : word.toUpperCase();
  });
}
