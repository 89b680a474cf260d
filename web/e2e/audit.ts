import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";

/** The rules whose verdict a theme can change. */
const colorRules = ["color-contrast", "link-in-text-block"];

/** Fails on anything that axe finds in the page as it is now, by all of its rules or by only some. */
export async function audit(page: Page, runOnly?: string[]): Promise<void> {
  // The legacy mode opens no second page for its sums, and differs only in frames of other origins, which no page has.
  const axe = new AxeBuilder({ page }).setLegacyMode();
  const { violations } = await axe.options({ preload: false, resultTypes: ["violations"], runOnly }).analyze();
  expect(violations.map(({ id, nodes }) => [id, nodes.map((node) => node.html)])).toEqual([]);
}

export async function auditBothThemes(page: Page): Promise<void> {
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    // A row that is fading began from the other theme's tint.
    await page.evaluate(() => {
      for (const fade of document.getAnimations()) if (fade instanceof CSSTransition) fade.finish();
    });
    await audit(page, colorScheme === "dark" ? colorRules : undefined);
  }
}
