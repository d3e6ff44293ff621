import { useState } from "preact/hooks";

import { change, useCall } from "../../api";
import type { NewToken } from "../../api/generated";
import { Button, Card, ConfirmButton, Form, Loaded, Notice, Select, TextField } from "../../kit";
import { token, useRoute } from "../../state";

export function Tokens() {
  const { corpus } = useRoute();
  const tokens = useCall("getTokens", {});
  const [name, setName] = useState("");
  const [access, setAccess] = useState<"read" | "write">("write");
  const [made, setMade] = useState<NewToken>();
  const create = async () => {
    const created = await change("createToken", { name: name.trim(), [access]: [corpus] });
    if (!created) return;
    setName("");
    setMade(created);
  };
  const grant = (name: string, access: "read" | "write" | "none") =>
    change("grantToken", { name, corpus_name: corpus, access }, `Changed what ${name} may do.`);
  if (!token.use()) {
    return (
      <Card
        title="Colleagues"
        lead="This server asks for no token, and only this computer can reach it. To share it, set server.token in its configuration file."
      />
    );
  }
  return (
    <Card title="Colleagues" lead="Give each their own token. The history then says who did what.">
      <Loaded answer={tokens}>
        {(all) => (
          <ul class="lines">
            {all.map(({ name, corpora }) => (
              <li key={name}>
                <strong>{name}</strong>
                <span class="muted grow">
                  {Object.entries(corpora)
                    .filter(([which]) => which !== corpus)
                    .map(
                      ([which, grant]) => `may ${grant} ${which === "*" ? "every corpus" : which}`,
                    )
                    .join(", ")}
                </span>
                <Select<"read" | "write" | "none">
                  hideLabel
                  label={`What ${name} may do in this corpus`}
                  value={Object.hasOwn(corpora, corpus) ? corpora[corpus]! : "none"}
                  onChange={(access) => void grant(name, access)}
                  options={[
                    ["write", "may change this corpus"],
                    ["read", "may only read this corpus"],
                    ["none", corpora["*"] ? "as in every corpus" : "may not open this corpus"],
                  ]}
                />
                <ConfirmButton
                  button={{
                    small: true,
                    kind: "danger",
                    label: `Revoke ${name}`,
                    children: "Revoke",
                  }}
                  title={`Revoke ${name}?`}
                  verb="Revoke"
                  onConfirm={() => change("revokeToken", { name }, "Token revoked.")}
                >
                  The token stops working at once.
                </ConfirmButton>
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      <Form class="row end" onSubmit={create}>
        <TextField label="For whom" value={name} onChange={setName} required />
        <Select
          label="Who may"
          value={access}
          onChange={setAccess}
          options={[
            ["write", "change this corpus"],
            ["read", "only read this corpus"],
          ]}
        />
        <Button submit>Make a token</Button>
      </Form>
      {made && tokens.data?.some(({ name }) => name === made.name) && (
        <Notice tone="good">
          The token for {made.name}, shown only this once: <code class="secret">{made.secret}</code>
        </Notice>
      )}
    </Card>
  );
}
