// Everything that a view needs, in one import.
export { attempt, change, curate, messageOf, refresh } from "../api/changes";
export { call, callEach, download, request, saveFile } from "../api/client";
export { useCall, useLoad, useSettled, type Answer } from "../api/hooks";
export { usePaged, type Rows } from "../api/paging";
export { go, href, queryString, setQuery, useParam, useRoute } from "../app/router";
export { useDraft } from "../app/drafts";
export { useSession } from "../app/session";
export * from "./actions";
export * from "./fields";
export * from "./format";
export * from "./Icon";
export * from "./layout";
export * from "./marks";
export * from "./Table";
export { toast } from "./Toasts";
