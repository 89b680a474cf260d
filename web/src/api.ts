/** The server's refusal, or its absence: then the status is 0. */
export class RequestError extends Error {
  readonly status: number;
  /** The field of a form that is at fault. */
  readonly key: string | undefined;

  constructor(status: number, message: string, key?: string) {
    super(message);
    this.status = status;
    this.key = key;
  }
}

/** Longer than the server waits for a connection, so that its own explanation comes first. */
const patienceMs = 30_000;

/** Turns a path that starts with a slash into a URL under the base path. */
export function url(path: string): string {
  return `${document.body.dataset.base}${path}`;
}

/** Puts a page of the workspace on this page's connection. */
export function atHome(path: string): string {
  return `${document.body.dataset.home}${path}`;
}

export function fileRoute(route: string, file: string): string {
  return `/${route}/${file.split("/").map(encodeURIComponent).join("/")}`;
}

/** The path of a notebook, or of its screen or that screen's socket. */
export function notebookPath(file: string, as: "notebooks" | "screens" | "watch" = "notebooks"): string {
  return atHome(fileRoute(as, file));
}

/** The path of one of a connection's routes, for `call`. */
export function connectionRoute(connection: string, ...parts: string[]): string {
  return `/connections/${[connection, ...parts].map(encodeURIComponent).join("/")}`;
}

/** The address of one of a connection's pages. */
export function connectionPage(connection: string, ...parts: string[]): string {
  return url(connectionRoute(connection, ...parts));
}

/** Sends JSON, and fails only with a RequestError. */
export async function request(method: string, path: string, body?: unknown, init?: RequestInit): Promise<Response> {
  const response = await fetch(url(path), {
    method,
    headers: { Accept: "application/json", "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(patienceMs),
    ...init,
  }).catch(() => {
    throw new RequestError(0, "The workbench does not answer.");
  });
  if (response.ok) return response;
  const { message, key } = await response.json().catch(() => ({}));
  throw new RequestError(response.status, message ?? `The workbench answered with status ${response.status}.`, key);
}

export async function call<Reply>(...args: Parameters<typeof request>): Promise<Reply> {
  return (await request(...args)).json();
}

/** Gives each line of a reply as it comes, and simply ends if the reply breaks off. */
export async function* jsonLines<Line>(response: Response): AsyncGenerator<Line> {
  const reader = (response.body as ReadableStream).pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const { value } = await reader.read().catch(() => ({ value: undefined }));
    if (value === undefined) return;
    const lines = (rest + value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
