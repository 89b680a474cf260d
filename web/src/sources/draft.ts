import { call, messageOf } from "../api";
import { fill, h, icon } from "../dom";
import { highlight } from "../editor/ksql-language";

const pauseMs = 150;

/** The KSQL that the server writes for a form, or else what is wrong with the form. */
export class Draft {
  readonly #code = h("pre");
  readonly #problem = h("p", "warn");
  readonly element = h("div", "framed draft", this.#code, this.#problem);
  readonly #route: () => string;
  readonly #read: () => unknown;
  readonly #users: HTMLElement[] = [];
  #timer = 0;
  #asked = 0;

  constructor(route: () => string, read: () => unknown) {
    this.#route = route;
    this.#read = read;
    this.#problem.role = "status";
  }

  /** Makes a button that needs the KSQL look unavailable while there is none. It can still take the focus. */
  guard<Control extends HTMLElement>(control: Control): Control {
    this.#users.push(control);
    return control;
  }

  /** The form has changed. */
  touch(): void {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.write(), pauseMs);
  }

  /** Resolves to the KSQL for the form as it is now, if it has any. */
  async write(): Promise<string | undefined> {
    clearTimeout(this.#timer);
    const turn = ++this.#asked;
    const { sql, problem } = await call<{ sql?: string; problem?: string }>("POST", this.#route(), this.#read()).catch(
      (error) => ({ sql: undefined, problem: messageOf(error) }),
    );
    if (turn === this.#asked) {
      for (const control of this.#users) control.ariaDisabled = sql ? null : "true";
      fill(this.#code, ...highlight(sql ?? ""));
      fill(
        this.#problem,
        problem && icon("triangle-alert"),
        problem?.replace(/^./, (first) => first.toUpperCase()),
      );
    }
    return sql;
  }
}
