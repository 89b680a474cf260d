import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";

/** Fails on anything that axe finds in the page as it is now. */
export async function audit(page: Page): Promise<void> {
  const { violations } = await new AxeBuilder({ page }).options({ preload: false }).analyze();
  expect(violations.map(({ id, nodes }) => [id, nodes.map((node) => node.html)])).toEqual([]);
}

export async function auditBothThemes(page: Page): Promise<void> {
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    // A row that is fading began from the other theme's tint.
    await page.evaluate(() => {
      for (const fade of document.getAnimations()) if (fade instanceof CSSTransition) fade.finish();
    });
    await audit(page);
  }
}
