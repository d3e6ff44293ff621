import { useEffect, useState } from "preact/hooks";

import { Badge, Button, Card, Form, Icon, Notice, TextField, bytes, change } from "../kit";
import { corpusName, dateTime, go, href, useSession } from "../kit";
import { TokenInUse } from "../parts/TokenInUse";
import { Brand } from "./Brand";
import { Restore } from "./Restore";
import { Trash } from "./Trash";

/** Choosing or creating a corpus. `missing` is one that the address names in vain. */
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
