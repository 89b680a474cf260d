/**
 * Why something failed. One outage fails many parts of a page, so a cause that a banner has already given is
 * hidden, and its part says only what it has lost.
 */
class Cause extends HTMLElement {
  /** Unlike an attribute, a state leaves it equal to a new one with the same text. */
  readonly states = this.attachInternals().states;

  connectedCallback(): void {
    markRepeats();
  }

  disconnectedCallback(): void {
    markRepeats();
  }
}

customElements.define("ksql-cause", Cause);

export function cause(text: string): HTMLElement {
  return Object.assign(new Cause(), { textContent: text });
}

function markRepeats(): void {
  const inBanners = [...document.querySelectorAll(".banners ksql-cause")];
  for (const one of document.querySelectorAll<Cause>("ksql-cause")) {
    const earlier = inBanners.includes(one) ? inBanners.slice(0, inBanners.indexOf(one)) : inBanners;
    // Before its first colon, a cause names what was being done.
    const root = one.textContent.replace(/^.*?: (?=.)/, "");
    if (earlier.some(({ textContent }) => textContent.includes(root))) one.states.add("repeated");
    else one.states.delete("repeated");
  }
}
