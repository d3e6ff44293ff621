import { useState } from "preact/hooks";

import type { CorpusInfo } from "../api/generated";
import { FileDrop, TextField, corpusName, go, queryString, refresh, request } from "../kit";

export function Restore() {
  const [name, setName] = useState("");
  const restore = async (body: File) => {
    const path = `/restore${queryString({ name: corpusName(name) })}`;
    const corpus: CorpusInfo = await (await request(path, { method: "POST", body })).json();
    refresh();
    go("", {}, corpus.name);
  };
  return (
    <details class="card">
      <summary>Restore a backup</summary>
      <div class="stack">
        <TextField
          label="Restore it as"
          hint="Leave empty to keep the name that it had."
          value={name}
          onChange={setName}
        />
        <FileDrop onFile={restore}>Drop a backup here, or click to choose one</FileDrop>
      </div>
    </details>
  );
}
