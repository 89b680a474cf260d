import { find, setText } from "../dom";
import { zone } from "../zone";
import { type Choice, matching, pick } from "./picker";

/** Keeps the zone's name on the button that switches it. */
export function showZone(button: HTMLElement): void {
  const show = () => setText(find(button, ".zone-name"), zone.name);
  zone.addEventListener("change", show);
  show();
}

/** Browsers still list these zones under names that people no longer look for. */
const renamed: Record<string, string> = {
  "America/Buenos_Aires": "America/Argentina/Buenos_Aires",
  "America/Godthab": "America/Nuuk",
  "Asia/Calcutta": "Asia/Kolkata",
  "Asia/Katmandu": "Asia/Kathmandu",
  "Asia/Rangoon": "Asia/Yangon",
  "Asia/Saigon": "Asia/Ho_Chi_Minh",
  "Europe/Kiev": "Europe/Kyiv",
};

export function pickZone(): void {
  const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const choices = [...new Set(["UTC", own, ...Intl.supportedValuesOf("timeZone")])].map((listed): Choice => {
    const name = renamed[listed] ?? listed;
    const aside = [listed === own && "This browser’s", name === zone.name && "In use"].filter(Boolean).join(" · ");
    return { label: name, icon: "clock", aside, run: () => zone.set(name) };
  });
  pick({ title: "Time zone", placeholder: "Show times in", list: (query) => matching(choices, query) });
}
