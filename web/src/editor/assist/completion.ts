import {
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  insertCompletionText,
  pickedCompletion,
  startCompletion,
} from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { h, icon } from "../../dom";
import type { IconName } from "../../icons";
import type { EditorContext } from "../context";
import { helpView, referenceLink } from "./help-view";
import { inCaseOf, type Match, narrow } from "./match";
import { ask, type Help, type Kind, type Option } from "./server";

const icons: Record<Kind, IconName> = {
  keyword: "case-sensitive",
  stream: "waves",
  table: "table-2",
  alias: "tag",
  column: "columns-3",
  key: "key-round",
  field: "braces",
  function: "square-function",
  type: "type",
  topic: "list",
  property: "settings-2",
  value: "equal",
  variable: "variable",
  query: "repeat",
  connector: "plug",
};

interface Choice extends Completion {
  option: Option;
  matched: number[];
}

/** The server is asked once for each word, and its options are narrowed here as the word grows. */
export function completion(context: EditorContext): Extension {
  return [
    autocompletion({
      override: [(request) => complete(context, request)],
      defaultKeymap: false,
      activateOnTypingDelay: 50,
      interactionDelay: 0,
      icons: false,
      addToOptions: [
        { position: 20, render: (choice) => icon(icons[(choice as Choice).option.kind]) },
        { position: 90, render: (choice) => h("span", "type", (choice as Choice).option.type) },
      ],
      positionInfo: () => ({}),
    }),
    // CodeMirror gives its list an attribute that ARIA does not allow there.
    EditorView.updateListener.of(({ view }) =>
      view.dom.querySelector(".cm-tooltip-autocomplete > ul")?.removeAttribute("aria-expanded"),
    ),
  ];
}

/** What opens the list unasked: a word, or what comes before a name, a variable or a known string. */
const opener = /[\w.'`"$]$|\w-$|->$|\$\{$/;
/** A word, a variable, or an open name or string. The options for one hold while it grows. */
const word = /^(?:(?:[a-z_]|\$\{?)\w*|['`"][^'`"$]*)$/i;

async function complete(context: EditorContext, request: CompletionContext): Promise<CompletionResult | null> {
  const { state, pos, explicit } = request;
  if (!explicit && !request.matchBefore(opener)) return null;
  const answer = await ask(context, "complete", state, pos);
  if (!answer) return null;
  const asked = state.sliceDoc(answer.from, pos);
  if (!explicit && !asked && request.matchBefore(/-$/)) return null; // It was a minus, and not in a topic's name.

  const helps = new Map<Option, Promise<Help | null>>();
  const helpFor = (option: Option) => {
    if (option.hasHelp && !helps.has(option)) helps.set(option, ask(context, "help/option", state, pos, option));
    return helps.get(option);
  };
  const choiceOf = ({ option, from, to }: Match): Choice => ({
    option,
    label: option.label,
    detail: option.origin,
    matched: from < to ? [from, to] : [],
    info: () => infoView(context, helpFor(option)),
    apply: (view, choice, from, to) => insert(view, choice as Choice, from, to, answer.to - pos),
  });
  const narrowed = (from: number, typed: string): CompletionResult => ({
    from,
    filter: false,
    options: narrow(answer.options, typed).map(choiceOf),
    getMatch: (choice) => (choice as Choice).matched,
    update: (_result, from, to, { state }) => {
      const typed = state.sliceDoc(from, to);
      return word.test(typed) && (asked || /^\w/.test(typed)) ? narrowed(from, typed) : null;
    },
  });
  return narrowed(answer.from, asked);
}

/** Rest counts the characters after the caret that belong to what is replaced. */
function insert(view: EditorView, choice: Choice, from: number, to: number, rest: number): void {
  const { state } = view;
  const text = inCaseOf(state.sliceDoc(from, to), choice.option.insert);
  const tail = /^\w*/.exec(state.sliceDoc(to, state.doc.lineAt(to).to))?.[0] ?? "";
  const end = to + (rest || (text.toLowerCase().endsWith(tail.toLowerCase()) ? tail.length : 0));
  view.dispatch({ ...insertCompletionText(state, text, from, end), annotations: pickedCompletion.of(choice) });
  if (/[.=]$/.test(text)) startCompletion(view);
}

/** The line of keys, and the pane of help if there is any. */
function infoView(context: EditorContext, help?: Promise<Help | null>): HTMLElement {
  const key = (name: string) => h("kbd", "", name);
  const keys = h("div", "keys meta", key("↑"), key("↓"), h("span", "", "Choose"));
  keys.append(key("Tab"), h("span", "", "Insert"), key("Esc"), h("span", "", "Close"));
  keys.ariaHidden = "true";
  const pane = help && h("div", "pane");
  void help?.then((answer) => answer && pane?.append(helpView(answer, referenceLink(context, answer))));
  const info = h("div", "", keys, pane);
  info.addEventListener("mousedown", (event) => event.preventDefault()); // The editor keeps the focus.
  return info;
}
