import { StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import { tagHighlighter, tags } from "@lezer/highlight";

// Colours only. What a statement means is for the server's parser to say.

const words = (list: string) => new Set(list.trim().split(/\s+/));

const keywords = words(`
  ADD ADVANCE ALL ALTER AND AS ASSERT AT BEGINNING BETWEEN BY CASE CHANGES COLUMN CONNECTOR CONNECTORS CREATE DAY DAYS
  DEFINE DELETE DESCRIBE DISTINCT DROP ELSE EMIT END ESCAPE EXISTS EXPLAIN EXTENDED FINAL FROM FULL FUNCTION FUNCTIONS
  GRACE GROUP HAVING HEADERS HOPPING HOUR HOURS IF IN INNER INSERT INTERVAL INTO IS JOIN KEY LEFT LIKE LIMIT LIST
  MILLISECOND MILLISECONDS MINUTE MINUTES NOT ON OR OUTER PARTITION PAUSE PERIOD PRIMARY PRINT PROPERTIES QUERIES
  REPLACE RESUME RETENTION RIGHT SECOND SECONDS SELECT SESSION SET SHOW SINK SIZE SOURCE STREAM STREAMS TABLE TABLES
  TERMINATE THEN TOPIC TOPICS TUMBLING TYPE TYPES UNDEFINE UNSET VALUES VARIABLES WHEN WHERE WINDOW WITH WITHIN`);
const types = words(
  "ARRAY BIGINT BOOLEAN BYTES DATE DECIMAL DOUBLE INT INTEGER MAP STRING STRUCT TIME TIMESTAMP VARCHAR",
);
const literals = words("FALSE NULL TRUE");

const variable = /^\$\{\w+\}/;
const closers: Record<string, string> = { "'": "'", "`": "`", '"': '"', "/*": "*/" };
const styles: Record<string, string> = { "'": "string", "*/": "comment" };

/** What will close the string, quoted name or comment that the previous token left open. */
interface State {
  closer: string;
}

function token(stream: StringStream, state: State): string | null {
  if (state.closer !== "*/" && stream.match(variable)) return "meta";
  if (state.closer) return enclosed(stream, state);
  if (stream.match(/^--.*/)) return "comment";
  if (stream.match(/^(?:['`"]|\/\*)/)) {
    state.closer = closers[stream.current()] ?? "";
    return enclosed(stream, state);
  }
  if (stream.match(/^(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?\b/i)) return "number";
  if (stream.match(/^[\w@]+/)) return word(stream);
  stream.next();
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

function word(stream: StringStream): string | null {
  const name = stream.current().toUpperCase();
  if (literals.has(name)) return "number";
  if (types.has(name)) return stream.match(/^\s*=/, false) ? null : "typeName";
  if (keywords.has(name)) return "keyword";
  return stream.peek() === "(" ? "variableName.function" : null;
}

export const ksql = [
  StreamLanguage.define<State>({
    name: "ksql",
    startState: () => ({ closer: "" }),
    token,
    languageData: { commentTokens: { line: "--" } },
  }),
  syntaxHighlighting(
    tagHighlighter([
      { tag: tags.keyword, class: "syn-keyword" },
      { tag: tags.function(tags.variableName), class: "syn-function" },
      { tag: tags.typeName, class: "syn-type" },
      { tag: tags.string, class: "syn-string" },
      { tag: tags.number, class: "syn-number" },
      { tag: tags.comment, class: "syn-comment" },
      { tag: tags.meta, class: "syn-param" },
    ]),
  ),
];
