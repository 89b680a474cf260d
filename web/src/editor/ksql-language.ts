import { StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import { highlightCode, tagHighlighter, tags } from "@lezer/highlight";
import { type Child, h } from "../dom";

// Colours only. What a statement means is for the server's parser to say.

const words = (list: string) => new Set(list.trim().split(/\s+/));

const keywords = words(`
  ADD ADVANCE ALL ALTER AND AS ASSERT AT BEGINNING BETWEEN BY CASE CAST CATALOG CHANGES CONNECTOR CONNECTORS CREATE
  DAYS DEFINE DELETE DESCRIBE DISTINCT DROP ELSE EMIT END EXISTS EXPLAIN EXPORT EXTENDED FROM FULL GRACE GROUP HAVING
  HEADER HEADERS HOPPING HOURS IF IN INNER INSERT INTO IS JOIN LEFT LIKE LIMIT LIST LOAD MATERIALIZED MILLISECOND
  MILLISECONDS MINUTES MONTHS NAMESPACE NOT ON OR OUTER PAUSE PRIMARY PRINT PROPERTIES QUERIES QUERY RENAME RESUME
  RETENTION RIGHT RUN SAMPLE SCRIPT SECONDS SELECT SET SHOW SIZE STREAM STREAMS TABLE TERMINATE THEN TO TOPIC TOPICS
  TUMBLING UNDEFINE UNSET VALUES VIEW WHEN WHERE WINDOW WITH WITHIN YEARS`);

/** Words that are common as names too, each with what comes before it when it is a keyword. */
const softKeywords = Object.entries({
  "DAY HOUR MINUTE SECOND": /^[\d$]/,
  KEY: /^(?:PRIMARY|[>)]|type)$/,
  "TYPE SOURCE SINK SYSTEM": /^(?:CREATE|DROP|SHOW|LIST|ALTER|REPLACE)$/,
  REPLACE: /^OR$/,
  "TABLES TYPES VARIABLES FUNCTION FUNCTIONS": /^(?:SHOW|LIST|DESCRIBE)$/,
  "SCHEMA SUBJECT": /^(?:ASSERT|EXISTS|SCHEMA)$/,
  ID: /^(?:SCHEMA|')$/,
  "ESCAPE INTERVAL TIMEOUT": /^(?:name|BEGINNING|[\d')])/,
  PARTITION: /^(?:name|NULL|TRUE|FALSE|END|[\d')\]$])/,
  COLUMN: /^ADD$/,
  FINAL: /^EMIT$/,
  PERIOD: /^GRACE$/,
  PLUGINS: /^CONNECTOR$/,
  SESSION: /^WINDOW$/,
}).map(([list, after]) => ({ words: words(list), after }));

const types = words(
  "ARRAY BIGINT BOOLEAN BYTES DATE DECIMAL DOUBLE INT INTEGER MAP STRING STRUCT TIME TIMESTAMP VARCHAR",
);
const literals = words("FALSE NULL TRUE");

const variable = /^\$\{\w+\}/;
const closers: Record<string, string> = { "'": "'", "`": "`", '"': '"', "/*": "*/" };
const styles: Record<string, string> = { "'": "string", "*/": "comment" };

interface State {
  /** What will close the string, quoted name or comment that the previous token left open. */
  closer: string;
  /** The last token: "name", "type", "'" for a string, or else its text in upper case. */
  previous: string;
}

function token(stream: StringStream, state: State): string | null {
  if (!state.closer && stream.eatSpace()) return null;
  const style = styleOf(stream, state);
  const text = stream.current().toUpperCase();
  const kinds: Record<string, string> = { comment: state.previous, string: "'", typeName: "type" };
  state.previous = style ? (kinds[style] ?? text) : /[\w`"]$/.test(text) ? "name" : text;
  return style;
}

function styleOf(stream: StringStream, state: State): string | null {
  if (state.closer !== "*/" && stream.match(variable)) return "meta";
  if (state.closer) return enclosed(stream, state);
  if (stream.match(/^--.*/)) return "comment";
  if (stream.match(/^(?:['`"]|\/\*)/)) {
    state.closer = closers[stream.current()] ?? "";
    return enclosed(stream, state);
  }
  if (stream.match(/^(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?\b/i)) return "number";
  if (stream.match(/^[\w@]+/)) return word(stream, state.previous);
  if (!stream.match("->")) stream.next();
  return null;
}

function enclosed(stream: StringStream, state: State): string | null {
  const style = styles[state.closer] ?? null;
  while (!stream.eol() && (style === "comment" || !stream.match(variable, false))) {
    if (stream.match(state.closer)) {
      state.closer = "";
      break;
    }
    stream.next();
  }
  return style;
}

function word(stream: StringStream, previous: string): string | null {
  const name = stream.current().toUpperCase();
  if (previous === "." || previous === "->") return null;
  if (literals.has(name)) return "number";
  if (types.has(name)) return stream.match(/^\s*=/, false) ? null : "typeName";
  if (keywords.has(name) || softKeywords.some(({ words, after }) => words.has(name) && after.test(previous)))
    return "keyword";
  return stream.peek() === "(" ? "variableName.function" : null;
}

const language = StreamLanguage.define<State>({
  name: "ksql",
  startState: () => ({ closer: "", previous: "" }),
  token,
  languageData: { commentTokens: { line: "--" } },
});

const classes = tagHighlighter([
  { tag: tags.keyword, class: "syn-keyword" },
  { tag: tags.function(tags.variableName), class: "syn-function" },
  { tag: tags.typeName, class: "syn-type" },
  { tag: tags.string, class: "syn-string" },
  { tag: tags.number, class: "syn-number" },
  { tag: tags.comment, class: "syn-comment" },
  { tag: tags.meta, class: "syn-param" },
]);

export const ksql = [language, syntaxHighlighting(classes)];

/** Colours KSQL that is shown outside an editor. */
export function highlight(code: string): Child[] {
  const parts: Child[] = [];
  const add = (text: string, style = "") => parts.push(style ? h("span", style, text) : text);
  highlightCode(code, language.parser.parse(code), classes, add, () => add("\n"));
  return parts;
}
