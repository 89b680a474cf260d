import { request, url } from "../api";
import { count } from "../format";
import type { Progress, Reply } from "./messages";

/** One import, from its upload to its reply. fetch cannot tell how far an upload has come. */
export class Upload {
  readonly reply: Promise<Reply>;
  readonly #request = new XMLHttpRequest();
  readonly #connection: string;
  #uploaded = false;
  #stopping = false;
  #id?: string;
  #last?: Progress;

  /** connection is the start of the connection's routes. */
  constructor(connection: string, source: string, form: FormData, show: (progress: Progress) => void) {
    this.#connection = connection;
    const sent = this.#request;
    sent.open("POST", url(`${connection}/sources/${encodeURIComponent(source)}/import`));
    sent.setRequestHeader("Accept", "application/jsonl");
    sent.upload.onprogress = ({ loaded, total }) => {
      this.#uploaded = loaded === total;
      show({ phase: "uploading", rows: 0, share: loaded / total });
    };
    sent.onprogress = () => {
      const { id, progress } = this.#lastLine();
      const first = id && !this.#id;
      this.#id ??= id;
      if (first && this.#stopping) this.stop();
      this.#last = progress ?? this.#last;
      if (progress) show(progress);
    };
    this.reply = new Promise((resolve) => {
      sent.onloadend = () => resolve(this.#ending());
    });
    sent.send(form);
  }

  /** Once the file is there, the server is asked to stop, so that its reply can say how many rows are in. */
  stop(): void {
    this.#stopping = true;
    if (this.#id) request("POST", `${this.#connection}/imports/${this.#id}/stop`).catch(() => this.#request.abort());
    else if (!this.#uploaded) this.#request.abort();
  }

  #lastLine(): Partial<Reply> & { id?: string; progress?: Progress } {
    const text = this.#request.responseText;
    const end = text.lastIndexOf("\n");
    try {
      return JSON.parse(text.slice(text.lastIndexOf("\n", end - 1) + 1, end));
    } catch {
      return {}; // No line is whole yet, or a proxy has answered.
    }
  }

  #ending(): Reply {
    const { status } = this.#request;
    const last = this.#lastLine();
    if (last.message) return { status, ...last, message: last.message };
    if (!this.#uploaded && this.#stopping)
      return { status: 409, message: "The import was stopped. Nothing was written." };
    const cause = status > 200 ? `The answer has status ${status}.` : "The workbench does not answer.";
    if (!this.#uploaded)
      return { status, message: `${cause} Nothing was written. If the file has changed, choose it again.` };
    const reached = this.#last?.phase === "writing" ? ` The last report was at row ${count(this.#last.rows)}.` : "";
    return { status, unsure: 1, message: `${cause}${reached} See what was written before you import the file again.` };
  }
}
