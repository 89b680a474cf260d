import { ConnectForm } from "./connections/form";
import { StatusPage } from "./connections/status";
import { ConnectorsPage } from "./connectors/page";
import { Explorer } from "./explore/explorer";
import { bindFiles } from "./files";
import { FlowPage } from "./flow/page";
import { FunctionsPage } from "./functions/page";
import { bindImport } from "./import";
import { Notebook } from "./notebook/notebook";
import { ProfilePanel } from "./profile/panel";
import { QueriesPage } from "./queries/page";
import { Runbook } from "./runbook/runbook";
import { Generators } from "./samples/generators";
import { ScreenPage } from "./screen/page";
import { ScreensPage } from "./screens/page";
import { Catalog } from "./shell/catalog";
import { Health } from "./shell/health";
import { bindPalette } from "./shell/palette";
import { bindShell } from "./shell/shell";
import { SourcePage, SourcesPage } from "./sources/page";
import { TopicList } from "./topics/list";
import { TopicPage } from "./topics/page";
import { rememberZone } from "./zone";

rememberZone();
// A screen or a runbook has nothing of the workbench around it.
if (document.querySelector(".rail")) {
  bindShell();
  bindPalette();
  bindImport();
  if (!document.querySelector("ksql-notebook")) bindFiles();
}

// The elements that templates name. Each comes after those that it uses.
customElements.define("ksql-health", Health);
customElements.define("ksql-catalog", Catalog);
customElements.define("ksql-notebook", Notebook);
customElements.define("ksql-explorer", Explorer);
customElements.define("ksql-connect", ConnectForm);
customElements.define("ksql-generators", Generators);
customElements.define("ksql-status", StatusPage);
customElements.define("ksql-topics", TopicList);
customElements.define("ksql-profile", ProfilePanel);
customElements.define("ksql-topic", TopicPage);
customElements.define("ksql-functions", FunctionsPage);
customElements.define("ksql-connectors", ConnectorsPage);
customElements.define("ksql-queries", QueriesPage);
customElements.define("ksql-flow", FlowPage);
customElements.define("ksql-sources", SourcesPage);
customElements.define("ksql-source", SourcePage);
customElements.define("ksql-screens", ScreensPage);
customElements.define("ksql-screen", ScreenPage);
customElements.define("ksql-runbook", Runbook);
