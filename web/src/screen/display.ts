// What suits a screen to the display that it is on. The theme and the zone are in the address's
// fragment, as in #theme=dark&zone=Europe/Oslo, where no parameter's name can collide with them.
import { toast } from "../toast";
import { zone } from "../zone";

const idleMs = 4000;
const prefersDark = () => matchMedia("(prefers-color-scheme: dark)");

/** restyled is called whenever what is on a canvas has to be drawn again. */
export function bindDisplay(page: HTMLElement, restyled: () => void, signal: AbortSignal): void {
  const follow = () => {
    applyFragment();
    restyled();
  };
  applyFragment();
  addEventListener("hashchange", follow, { signal });
  prefersDark().addEventListener("change", restyled, { signal });
  document.fonts.addEventListener("loadingdone", restyled, { signal });
  zone.addEventListener("change", () => setOption("zone", zone.name), { signal });
  hideToolsWhenIdle(page, signal);
  document.addEventListener("visibilitychange", stayAwake, { signal });
  stayAwake();
}

function options(): URLSearchParams {
  return new URLSearchParams(location.hash.slice(1));
}

function setOption(name: string, value: string): void {
  const all = options();
  all.set(name, value);
  location.replace(`#${String(all).replaceAll("%2F", "/")}`);
}

function applyFragment(): void {
  const [theme, name] = [options().get("theme")?.toLowerCase(), options().get("zone")];
  document.documentElement.style.colorScheme = theme === "dark" || theme === "light" ? theme : "";
  try {
    if (name && name !== zone.name) zone.set(name);
  } catch {
    toast(`There is no time zone ${name}, so times are in ${zone.name}.`);
  }
}

export function switchTheme(): void {
  const now = document.documentElement.style.colorScheme || (prefersDark().matches ? "dark" : "light");
  setOption("theme", now === "dark" ? "light" : "dark");
}

export function toggleFullScreen(): void {
  const change = document.fullscreenElement
    ? document.exitFullscreen()
    : document.documentElement.requestFullscreen?.();
  change?.catch(() => toast("The browser did not allow full screen."));
}

function hideToolsWhenIdle(page: HTMLElement, signal: AbortSignal): void {
  let timer = 0;
  const wake = () => {
    page.classList.remove("idle");
    clearTimeout(timer);
    timer = window.setTimeout(() => page.classList.add("idle"), idleMs);
  };
  for (const type of ["pointermove", "pointerdown", "keydown"]) addEventListener(type, wake, { signal });
  wake();
}

/** A browser grants this only over HTTPS or on localhost, and takes it back whenever the tab is hidden. */
function stayAwake(): void {
  navigator.wakeLock?.request().catch(() => {});
}
