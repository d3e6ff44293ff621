import { useState } from "preact/hooks";

import { undoableChange, useCall } from "../../api";
import type { Entity } from "../../api/generated";
import {
  Dialog,
  Form,
  Notice,
  STATUSES,
  SearchBox,
  StatusBadge,
  SubmitOrCancel,
  counted,
} from "../../kit";
import { namesOf, refOf, type NamedEntity } from "./names";

const CHOICES = 8;

/** A merge keeps one status, so a judged site comes before one that is not. */
const likeliestKept = (one: Entity, other: Entity) =>
  STATUSES.indexOf(one.status) - STATUSES.indexOf(other.status) ||
  other.crawled_pages - one.crawled_pages;

export const mergeParams = (entities: NamedEntity[], into: NamedEntity) => ({
  lru: entities.map(refOf).filter((ref) => ref !== refOf(into)),
  into: refOf(into),
});

/** Its toast names the statuses, home pages and tags that gave way. */
export const mergeEntities = (entities: NamedEntity[], into: NamedEntity) =>
  undoableChange("WebEntity.merge", mergeParams(entities, into));

/** Asks which web entity to keep, one of `entities` or any other, and merges the rest into it. */
export function MergeDialog(props: {
  entities: Entity[];
  onClose(): void;
  onMerged(kept: Entity): void;
}) {
  const { entities, onClose } = props;
  const [query, setQuery] = useState("");
  const [picked, setPicked] = useState<number>();
  const ids = entities.map(({ id }) => id);
  const own = useCall("getWebEntities", ids.length > 1 ? { ids } : null)
    .data?.slice()
    .sort(likeliestKept)
    .slice(0, CHOICES);
  const found = useCall(
    "getWebEntities",
    query ? { query, sort: "-indegree", limit: CHOICES } : null,
  );
  const choices = (found.data ?? own ?? []).filter(({ id }) => ids.length > 1 || id !== ids[0]);
  const kept = choices.find(({ id }) => id === (picked ?? own?.[0]?.id));
  const preview = useCall("previewMerge", kept ? mergeParams(entities, kept) : null);
  const warnings = (!preview.loading && preview.data) || [];
  const apply = async () => {
    const merged = kept && (await mergeEntities(entities, kept));
    if (!merged) return;
    onClose();
    props.onMerged(merged);
  };
  return (
    <Dialog title={`Merge ${namesOf(entities)}`} onClose={onClose}>
      <p class="muted">
        Choose the web entity to keep. It keeps its name, status and home page, and gains the
        addresses, pages, tags and notes of the rest.
      </p>
      <SearchBox label="Find a web entity to merge into" value={query} onChange={setQuery} />
      <Form onSubmit={apply}>
        {choices.map(({ id, name, status, crawled_pages }) => (
          <div key={id} class="row">
            <label class="checkbox grow">
              <input
                type="radio"
                name="kept"
                checked={id === kept?.id}
                onChange={() => setPicked(id)}
              />
              {name}
            </label>
            <small>{counted(crawled_pages, "page")} crawled</small>
            <StatusBadge status={status} />
          </div>
        ))}
        {found.data && !choices.length && <p class="muted">No other web entity matches.</p>}
        {preview.error && <Notice tone="error">{preview.error.message}</Notice>}
        {warnings.length > 0 && (
          <Notice tone="warning">
            <strong>In this merge:</strong>
            <ul>
              {warnings.map((warning) => (
                <li key={warning}>{warning}</li>
              ))}
            </ul>
          </Notice>
        )}
        <SubmitOrCancel disabled={!kept || preview.loading || !!preview.error} onCancel={onClose}>
          Merge
        </SubmitOrCancel>
      </Form>
    </Dialog>
  );
}
