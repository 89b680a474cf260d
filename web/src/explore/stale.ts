import { button } from "../dom";
import { clock } from "../format";
import { notice } from "../notice";
import { explorer } from "./explorer";
import { type Reading, refreshOverview } from "./overview";

/** Says in a banner that a reading has failed, and how old the page's figures are. */
export function reportFailure({ overview, error }: Reading): void {
  const { banners } = explorer();
  const title = overview ? `As of ${clock(overview.at)}` : "Nothing could be read";
  const action = button("btn small", refreshOverview, "Retry");
  const failure = notice(overview ? "warning" : "error", { title, detail: error, action });
  failure.classList.add("reading-failure");
  if (error) banners.show("overview", failure);
  else banners.clear("overview");
}
