/** The server's refusal, or its absence: then the status is 0. */
export class RequestError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** Longer than the server waits for a connection, so that its own explanation comes first. */
const patienceMs = 30_000;

/** Turns a path that starts with a slash into a URL under the base path. */
export function url(path: string): string {
  return `${document.body.dataset.base}${path}`;
}

/** The path of a notebook, or of its screen or that screen's socket. */
export function notebookPath(file: string, as: "notebooks" | "screens" | "watch" = "notebooks"): string {
  return `/${as}/${file.split("/").map(encodeURIComponent).join("/")}`;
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
  const { message } = await response.json().catch(() => ({}));
  throw new RequestError(response.status, message ?? `The workbench answered with status ${response.status}.`);
}

export async function call<Reply>(...args: Parameters<typeof request>): Promise<Reply> {
  return (await request(...args)).json();
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
