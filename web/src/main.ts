import { Notebook } from "./notebook/notebook";
import { Catalog } from "./shell/catalog";
import { Health } from "./shell/health";
import { bindShell } from "./shell/shell";

bindShell();

// The elements that templates name. The notebook uses the other two, so it comes last.
customElements.define("ksql-health", Health);
customElements.define("ksql-catalog", Catalog);
customElements.define("ksql-notebook", Notebook);
