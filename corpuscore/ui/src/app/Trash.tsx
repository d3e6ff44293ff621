import { useState } from "preact/hooks";

import type { DeletedCorpus } from "../api/generated";
import { Button, Confirm, bytes, change, dateTime, useCall } from "../kit";

export function Trash() {
  const deleted = useCall("getDeletedCorpora", {}).data ?? [];
  const [doomed, setDoomed] = useState<DeletedCorpus>();
  if (!deleted.length) return null;
  return (
    <details class="card">
      <summary>Trash ({deleted.length})</summary>
      <ul class="lines">
        {deleted.map((corpus) => (
          <li key={corpus.id}>
            <strong>{corpus.name}</strong>
            <span class="muted grow">
              {bytes(corpus.size)} · deleted {dateTime(corpus.deleted_at)}
            </span>
            <Button small onClick={() => change("recoverCorpus", { id: corpus.id }, "Recovered.")}>
              Recover
            </Button>
            <Button small kind="danger" onClick={() => setDoomed(corpus)}>
              Erase
            </Button>
          </li>
        ))}
      </ul>
      {doomed && (
        <Confirm
          title={`Erase ${doomed.name}?`}
          verb="Erase for good"
          onConfirm={() => change("purgeCorpus", { id: doomed.id }, "Erased.")}
          onClose={() => setDoomed(undefined)}
        >
          Its web entities, pages and history cannot be brought back.
        </Confirm>
      )}
    </details>
  );
}
