// Walks JSON as text. Parsing it would round its numbers, and would read all of a huge value to show the start.

export interface Member {
  /** An object's key, or an array's index. */
  name: string;
  json: string;
}

/** Reports whether valid JSON is an object or an array with something in it. */
export function hasMembers(json: string): boolean {
  return /^\s*[[{]\s*[^\s\]}]/.test(json);
}

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** The members of valid JSON that has some, found as they are asked for. */
export function* members(json: string): Generator<Member> {
  let at = json.search(/[[{]/);
  const named = json[at] === "{";
  const next = () => {
    const from = at + 1;
    at = endOfValue(json, from);
    return json.slice(from, at).trim();
  };
  for (let index = 0; index === 0 || json[at] === ","; index++) {
    yield { name: named ? JSON.parse(next()) : String(index), json: next() };
  }
}

/** The offset of the comma, colon or bracket that follows a value. */
function endOfValue(json: string, from: number): number {
  let depth = 0;
  for (let at = from; at < json.length; at++) {
    const character = json[at];
    if (character === '"') at = endOfString(json, at);
    else if (character === "[" || character === "{") depth++;
    else if (character === "]" || character === "}") depth--;
    if (depth < 0 || (depth === 0 && (character === "," || character === ":"))) return at;
  }
  return json.length;
}

function endOfString(json: string, opening: number): number {
  let at = opening + 1;
  while (at < json.length && json[at] !== '"') at += json[at] === "\\" ? 2 : 1;
  return at;
}
