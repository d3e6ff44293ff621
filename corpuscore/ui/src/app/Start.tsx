import { useEffect, useState } from "preact/hooks";

import { change, postFile, refresh, useCall } from "../api";
import type { CorpusInfo, DeletedCorpus } from "../api/generated";
import {
  Badge,
  Button,
  Card,
  ConfirmButton,
  Dialog,
  FileDrop,
  Form,
  Icon,
  Notice,
  SubmitOrCancel,
  TextField,
  bytes,
  corpusName,
  dateTime,
} from "../kit";
import { TokenInUse } from "../parts/TokenInUse";
import { go, href, useSession } from "../state";
import { Brand } from "./Brand";

/** Opens, creates, restores or recovers a corpus. `missing` was in the address but not found. */
export function Start({ missing }: { missing: string }) {
  const { corpora, status } = useSession();
  useEffect(() => void (document.title = "corpuscore"), []);
  const latestFirst = corpora.toSorted((a, b) => b.modified_at.localeCompare(a.modified_at));
  return (
    <main class="welcome">
      <Brand heading />
      <p class="muted">
        Gather the websites of your study, crawl them, and see who links to whom. Each study is a
        corpus.
      </p>
      {status.notice && <Notice tone="warning">{status.notice}</Notice>}
      {missing && (
        <Notice tone="warning">There is no corpus named “{missing}” that you may open.</Notice>
      )}
      {corpora.length > 0 && (
        <Card title="Open a corpus">
          <ul class="corpus-list">
            {latestFirst.map((corpus) => (
              <li key={corpus.name}>
                <a href={href("", {}, corpus.name)}>
                  <strong>{corpus.name}</strong>
                  {corpus.access === "read" && <Badge>read only</Badge>}
                  <span class="muted push">
                    {bytes(corpus.size)} · {dateTime(corpus.modified_at)}
                  </span>
                  <Icon name="right" />
                </a>
              </li>
            ))}
          </ul>
        </Card>
      )}
      {status.is_owner ? (
        <>
          <NewCorpus isFirst={!corpora.length} />
          <Restore />
          <Trash />
        </>
      ) : (
        !corpora.length && (
          <Notice>Your token opens no corpus yet. Ask whoever runs this server.</Notice>
        )
      )}
      <TokenInUse />
    </main>
  );
}

function NewCorpus({ isFirst }: { isFirst: boolean }) {
  const [name, setName] = useState("");
  const create = async () => {
    const corpus = await change("createCorpus", { name: corpusName(name) });
    if (corpus) go("", {}, corpus.name);
  };
  return (
    <Card title={isFirst ? "Create your first corpus" : "Create a corpus"}>
      <Form class="row end" onSubmit={create}>
        <div class="grow">
          <TextField
            label="Name"
            placeholder="climate-debate"
            value={name}
            onChange={setName}
            required
          />
        </div>
        <Button kind="primary" submit>
          Create
        </Button>
      </Form>
    </Card>
  );
}

function Restore() {
  const [name, setName] = useState("");
  const restore = async (file: File) => {
    const corpus = await postFile<CorpusInfo>("/restore", file, { name: corpusName(name) });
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

const recoverAs = ({ id }: DeletedCorpus, name: string) =>
  change("recoverCorpus", { id, name }, (corpus) => `Recovered ${corpus.name}.`);

function RecoverAs({ corpus, onClose }: { corpus: DeletedCorpus; onClose(): void }) {
  const [name, setName] = useState(`${corpus.name.slice(0, 50)}-recovered`);
  return (
    <Dialog title={`Recover ${corpus.name}`} onClose={onClose}>
      <Form onSubmit={async () => (await recoverAs(corpus, corpusName(name))) && onClose()}>
        <TextField
          label="Recover it as"
          hint="Another corpus now has its name."
          value={name}
          onChange={setName}
          required
          autofocus
        />
        <SubmitOrCancel onCancel={onClose}>Recover</SubmitOrCancel>
      </Form>
    </Dialog>
  );
}

function Trash() {
  const deleted = useCall("getDeletedCorpora", {}).data ?? [];
  const [toRename, setToRename] = useState<DeletedCorpus>();
  const { corpora } = useSession();
  const recover = async (corpus: DeletedCorpus) => {
    const isTaken = corpora.some(({ name }) => name.toLowerCase() === corpus.name.toLowerCase());
    if (isTaken) setToRename(corpus);
    else await recoverAs(corpus, corpus.name);
  };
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
            <Button small onClick={() => recover(corpus)}>
              Recover
            </Button>
            <ConfirmButton
              button={{ small: true, kind: "danger", children: "Erase" }}
              title={`Erase ${corpus.name}?`}
              verb="Erase for good"
              onConfirm={() => change("purgeCorpus", { id: corpus.id }, "Erased.")}
            >
              Its web entities, pages and history cannot be brought back.
            </ConfirmButton>
          </li>
        ))}
      </ul>
      {toRename && <RecoverAs corpus={toRename} onClose={() => setToRename(undefined)} />}
    </details>
  );
}
