import { readFailure } from "../notice";
import { explorer } from "./explorer";
import { type Reading, refreshOverview } from "./overview";

/** Says in a banner that a reading has failed, and how old the page's figures are. title is for when it has none. */
export function reportFailure({ overview, error }: Reading, title: string): void {
  const { banners } = explorer();
  if (error) banners.show("overview", readFailure(title, error, refreshOverview, overview?.at));
  else banners.clear("overview");
}
