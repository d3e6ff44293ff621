import { queryString, route, type Query } from "../app/router";
import { Store } from "../app/store";
import type { Methods } from "./generated";

export type MethodName = keyof Methods;
export type Params<M extends MethodName> = Methods[M]["params"];
export type Result<M extends MethodName> = Exclude<Methods[M]["result"], "not found">;

export class ApiError extends Error {
  constructor(
    message: string,
    readonly code = 0,
  ) {
    super(message);
  }
}

export const NOT_FOUND = -32001;
const KEY = "corpuscore.token";

export const token = new Store(sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY) ?? "");
export const needsToken = new Store(false);

export function setToken(secret: string, remember = false): void {
  for (const storage of [sessionStorage, localStorage]) storage.removeItem(KEY);
  if (secret) (remember ? localStorage : sessionStorage).setItem(KEY, secret);
  token.set(secret);
  needsToken.set(!secret);
}

/** A plain route of the open corpus, like "events". A leading "/" is for the server's own. */
function addressOf(path: string, corpus: string): string {
  if (path.startsWith("/")) return `.${path}`;
  return corpus ? `corpora/${encodeURIComponent(corpus)}/${path}` : path;
}

/** Fetch a plain route with the token. A failure is thrown with the server's own sentence. */
export async function request(
  path: string,
  init: RequestInit = {},
  corpus = route.value.corpus,
): Promise<Response> {
  const headers = new Headers(init.headers);
  if (token.value && !headers.has("Authorization")) {
    headers.set("Authorization", `Bearer ${token.value}`);
  }
  const response = await fetch(addressOf(path, corpus), { ...init, headers }).catch((error) => {
    throw init.signal?.aborted ? error : new ApiError("The server does not answer. Is it running?");
  });
  if (response.ok) return response;
  if (response.status === 401) needsToken.set(true);
  const { error } = await response.json().catch(() => ({}));
  throw new ApiError(error?.message ?? `The server answered ${response.status}.`, error?.code);
}

/** A call that may be sent late names its `corpus`, as another may be open by then. */
export async function call<M extends MethodName>(
  method: M,
  params: Params<M>,
  signal?: AbortSignal,
  corpus = route.value.corpus,
): Promise<Result<M>> {
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
  const path = SERVER_METHODS.has(method) ? "/rpc" : "rpc";
  const { result, error } = await (
    await request(path, { method: "POST", body, signal }, corpus)
  ).json();
  if (error) throw new ApiError(error.message, error.code);
  if (result === "not found") throw new ApiError("This web entity no longer exists.", NOT_FOUND);
  return result;
}

// These must answer even when the address names a corpus that does not exist.
const SERVER_METHODS = new Set<MethodName>(["getServerStatus", "getCorpora"]);

export function saveFile(content: Blob, name: string): void {
  const link = Object.assign(document.createElement("a"), { download: name });
  link.href = URL.createObjectURL(content);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Have the browser save what a plain route answers. It streams to disk, whatever its size. */
export async function download(path: string, query: Query = {}): Promise<void> {
  const link = await call("createDownloadLink", { path: `/${path}${queryString(query)}` });
  Object.assign(document.createElement("a"), { download: "", href: `.${link}` }).click();
}
