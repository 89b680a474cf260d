import type { IconName } from "./icons";

/** A string is always text, never markup. False and undefined leave nothing, so a child can be conditional. */
export type Child = Node | string | false | undefined;

/** Builds an element with the given classes and children. */
export function h<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, classes = "", ...children: Child[]) {
  const element = document.createElement(tag);
  if (classes) element.className = classes;
  fill(element, ...children);
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

/** Like fill, but it leaves an element alone if nothing has changed, or while the user is in it. */
export function fillIfChanged(element: HTMLElement, ...children: Child[]): void {
  const next = element.cloneNode() as HTMLElement;
  fill(next, ...children);
  if (!next.isEqualNode(element) && !element.querySelector(":focus")) fill(element, ...next.childNodes);
}

/** Leaves equal text alone, so that a selection in it survives and a screen reader does not repeat it. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function icon(name: IconName, classes = ""): SVGElement {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("class", `i i-${name} ${classes}`);
  svg.ariaHidden = "true";
  svg.appendChild(document.createElementNS(namespace, "use")).setAttribute("href", `#icon-${name}`);
  return svg;
}

/** A state, with its own sign or else a dot. */
export function signedBadge(tone: string, sign: IconName | undefined, word: string): HTMLElement {
  return h("span", `badge ${tone}`, sign ? icon(sign) : h("span", "dot"), word);
}

export function button(classes: string, action: () => void, ...children: Child[]): HTMLButtonElement {
  const element = h("button", classes, ...children);
  element.type = "button";
  element.addEventListener("click", action);
  return element;
}

/** Like fill, but children that are in their place are left alone, and so keep their focus and their layout. */
export function arrange(parent: Element, children: Element[]): void {
  const wanted = new Set(children);
  for (const old of [...parent.children]) if (!wanted.has(old)) old.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

/** Finds an element that the templates promise. */
export function find<Found extends Element = HTMLElement>(root: ParentNode, selector: string): Found {
  const element = root.querySelector<Found>(selector);
  if (!element) throw new Error(`the page has no ${selector}`);
  return element;
}

export function cloneTemplate(id: string): Node {
  return find<HTMLTemplateElement>(document, `template#${id}`).content.cloneNode(true);
}

/** Calls an action for each click inside root on an element that names it in data-action. */
export function onActions(root: HTMLElement, actions: Record<string, (source: HTMLElement) => void>): void {
  root.addEventListener("click", (event) => {
    const source = (event.target as Element).closest<HTMLElement>("[data-action]");
    if (source) actions[source.dataset.action ?? ""]?.(source);
  });
}

/** Reports whether a key press belongs to a text field, a dialog or a menu, and so is no shortcut. */
export function isTyping(event: KeyboardEvent): boolean {
  return (event.target as Element).closest("input, select, textarea, dialog, [popover], .cm-editor") !== null;
}
