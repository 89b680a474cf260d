import { call, messageOf } from "../api";
import { find, setText } from "../dom";
import type { Params } from "../notebook/params";
import { copyText } from "../transfer";

const loopback = /^(localhost|127(\.\d+){3}|\[::1\])$/;

export interface Linked {
  connection: string;
  workspace: string;
  path: string;
}

/** Makes a view-only link, whose address has these parameters and ends with a fragment. */
export function offerViewLink(to: Linked, params: Params, kind: "screen" | "runbook", fragment = ""): void {
  const dialog = find<HTMLDialogElement>(document, "#view-link");
  const [form, fault] = [find<HTMLFormElement>(dialog, "form"), find(dialog, "[role=alert]")];
  const [address, submit] = [
    find<HTMLInputElement>(dialog, ".made input"),
    find<HTMLButtonElement>(dialog, ".primary"),
  ];
  const { query, unlisted } = params.forGuests;
  const show = (link: string) => {
    address.value = link;
    find(dialog, ".made").hidden = !link;
    find(dialog, ".form-grid").hidden = Boolean(link);
    setText(submit, link ? "Copy" : "Make the link");
    setText(fault, "");
  };
  const make = async () => {
    const route = `/connections/${encodeURIComponent(to.connection)}/links?workspace=${to.workspace}`;
    const { path, problem } = await call<{ path: string; problem: string }>("POST", route, {
      ...Object.fromEntries(new FormData(form)),
      path: to.path,
    });
    show(Object.assign(new URL(path, location.origin), { search: String(query), hash: fragment }).href);
    setText(fault, problem && `Not every query will run for its viewers: ${problem}`);
    address.focus();
    address.select();
  };
  form.reset();
  find(dialog, ".loopback").hidden = !loopback.test(location.hostname);
  find<HTMLSelectElement>(form, "[name=kind]").value = kind;
  show("");
  if (unlisted.length > 0)
    setText(fault, `A link allows only listed options, so it will use the default for ${unlisted.join(", ")}.`);
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (address.value) return copyText(address.value, "the link");
    submit.disabled = true;
    await make().catch((error) => setText(fault, messageOf(error)));
    submit.disabled = false;
  };
  dialog.showModal();
}
