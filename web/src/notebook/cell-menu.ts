const gap = 4;

/** Opens the one cell menu under a cell's button, or above it where there is no room. */
export function openMenu(menu: HTMLElement, opener: HTMLElement): void {
  // Some browsers do not focus a clicked button, and the focus is what selects its cell.
  opener.focus();
  menu.showPopover();
  const { top, bottom, right } = opener.getBoundingClientRect();
  const fits = bottom + gap + menu.offsetHeight < innerHeight;
  menu.style.top = `${fits ? bottom + gap : Math.max(0, top - gap - menu.offsetHeight)}px`;
  menu.style.left = `${right - menu.offsetWidth}px`;
  menu.querySelector("button")?.focus();
}

export function bindMenu(menu: HTMLElement): void {
  menu.addEventListener("click", () => menu.hidePopover());
  menu.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const items = [...menu.querySelectorAll("button")];
    items.at((items.indexOf(event.target as HTMLButtonElement) + step) % items.length)?.focus();
  });
}
