// What both tabs share: their parameters, and the way from a term to its concordance.
import { NOT_OUT, usePageFilterParams, usePageFilterValues } from "../../parts/filters/PageFilters";
import { href, useParam } from "../../state";

const TERMS_SHOWN = 200;

export function useTerms() {
  const [length] = useParam("n", "1");
  const [lemmas] = useParam("lemmas");
  const [copies] = useParam("copies");
  const chosen = usePageFilterValues();
  const status = chosen.status || NOT_OUT;
  const filter = {
    ...usePageFilterParams(),
    tags: undefined,
    status: status.split(","),
    duplicates: Boolean(copies),
  };
  const shared = { ...chosen, status, lemmas, originals: copies ? "" : "1" };
  return {
    filter,
    asked: { ...filter, n: Number(length), lemmas: Boolean(lemmas), limit: TERMS_SHOWN },
    /** The lines that were counted, among the pages with this tag. */
    concordance: (q: string, tag = "") => href("concordance", { ...shared, q, tag }),
  };
}

/** In quotation marks, "well known" finds "well-known" too, and both were counted. */
export const asQuery = (term: string) => (/[\s'-]/.test(term) ? `"${term}"` : term);
