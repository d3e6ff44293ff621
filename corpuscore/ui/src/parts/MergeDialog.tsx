import { useState } from "preact/hooks";

import type { Entity } from "../api/generated";
import { Button, Dialog, Form, SearchBox, curate, useCall } from "../kit";
import { namesOf, type Named } from "./statuses";

const CHOICES = 8;

export function merge(entities: Named[], into: Named) {
  const others = entities.filter(({ lru }) => lru !== into.lru);
  const params = { lru: others.map(({ lru }) => lru), into: into.lru };
  return curate("WebEntity.merge", params, `Merged ${namesOf(others)} into ${into.name}.`);
}

/** The one to keep is among `entities`, or any other that a search finds. */
export function MergeDialog(props: {
  entities: Named[];
  onClose(): void;
  onMerged(kept: Entity): void;
}) {
  const { entities, onClose } = props;
  const own = entities.length > 1 ? entities.slice(0, CHOICES) : [];
  const [query, setQuery] = useState("");
  const [picked, setPicked] = useState(own[0]?.lru);
  const found = useCall(
    "getWebEntities",
    query ? { query, sort: "-indegree", limit: CHOICES } : null,
  );
  const choices = (found.data ?? own).filter(
    ({ lru }) => entities.length > 1 || lru !== entities[0]!.lru,
  );
  const kept = choices.find(({ lru }) => lru === picked);
  const apply = async () => {
    const merged = kept && (await merge(entities, kept));
    if (!merged) return;
    onClose();
    props.onMerged(merged);
  };
  return (
    <Dialog title={`Merge ${namesOf(entities)}`} onClose={onClose}>
      <p class="muted">
        Choose the web entity to keep. It keeps its name and status, and gains the addresses, pages,
        tags and notes of the rest.
      </p>
      <SearchBox label="Find a web entity to merge into" value={query} onChange={setQuery} />
      <Form onSubmit={apply}>
        {choices.map(({ lru, name }) => (
          <label key={lru} class="checkbox">
            <input
              type="radio"
              name="kept"
              checked={lru === picked}
              onChange={() => setPicked(lru)}
            />
            {name}
          </label>
        ))}
        {found.data && !choices.length && <p class="muted">No other web entity matches.</p>}
        <footer>
          <Button onClick={onClose}>Cancel</Button>
          <Button kind="primary" submit disabled={!kept}>
            Merge
          </Button>
        </footer>
      </Form>
    </Dialog>
  );
}
