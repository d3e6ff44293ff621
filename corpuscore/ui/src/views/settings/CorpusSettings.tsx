import { useState } from "preact/hooks";

import { call } from "../../api";
import { Button, Card, ConfirmButton, Form, TextField, corpusName } from "../../kit";
import { go, useRoute, useSession } from "../../state";
import { Recount } from "./Recount";

export function CorpusSettings() {
  const { corpus } = useRoute();
  const { status } = useSession();
  const [name, setName] = useState(corpus);
  const rename = async () =>
    go(
      "settings",
      { tab: "corpus" },
      (await call("renameCorpus", { name: corpus, new_name: corpusName(name) })).name,
    );
  const remove = async () => {
    await call("deleteCorpus", { name: corpus });
    location.hash = "#/";
  };
  return (
    <>
      <Recount />
      {status.is_owner && (
        <>
          <Card title="Rename">
            <Form class="row" onSubmit={rename}>
              <TextField
                hideLabel
                label="Name of the corpus"
                value={name}
                onChange={setName}
                required
              />
              <Button submit disabled={name.trim() === corpus}>
                Rename
              </Button>
            </Form>
          </Card>
          <Card
            title="Delete"
            lead="The corpus goes to the trash, from which it can be recovered."
            actions={
              <ConfirmButton
                button={{ kind: "danger", icon: "trash", children: "Delete the corpus" }}
                title={`Delete ${corpus}?`}
                verb="Move to the trash"
                onConfirm={remove}
              >
                Its crawls stop, and tokens made for it lose it. After a recovery, grant it again
                under Settings › Server.
              </ConfirmButton>
            }
          />
        </>
      )}
    </>
  );
}
