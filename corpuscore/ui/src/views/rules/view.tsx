import { useState } from "preact/hooks";

import { undoableChange, useCall, useDebounced } from "../../api";
import type { CreationRule, RuleEffect } from "../../api/generated";
import {
  Button,
  Card,
  Form,
  Loaded,
  Notice,
  NumberField,
  Page,
  Select,
  StatusBadge,
  Table,
  TextField,
  counted,
  entityCount,
  iconColumn,
  number,
  shortUrl,
  type Column,
} from "../../kit";
import { route, useParam } from "../../state";

type Rule = CreationRule["rule"];

const KINDS = {
  domain: { label: "each domain", example: "example.org, with all its subdomains" },
  subdomain: { label: "each subdomain", example: "alice.example.org and bob.example.org" },
  "path-": { label: "each folder", example: "example.org/alice and example.org/bob" },
  "prefix+": { label: "each step below this address", example: "…/users/alice and …/users/bob" },
  "subdomain-": {
    label: "each subdomain, to a set level",
    example: "alice.example.org, with www.alice.example.org",
  },
  page: { label: "each page", example: "every article of an encyclopedia" },
  accounts: {
    label: "each @name, and each ~name at a university",
    example: "example.org/@alice and example.edu/~bob",
  },
  regex: {
    label: "what a regular expression captures",
    example: "its first group, matched against the LRU",
  },
};
type RuleKind = keyof typeof KINDS;
const hasLevels = (kind: string) => /[-+]$/.test(kind);

function describeRule(rule: Rule): string {
  if (typeof rule !== "string")
    return rule.regex.includes("(?P<account>") ? "each account" : `what ${rule.regex} captures`;
  const [, kind = rule, levels = "1"] = /^(.*[-+])(\d+)$/.exec(rule) ?? [];
  const label = KINDS[kind as RuleKind]?.label ?? rule;
  return levels === "1" ? label : `${label}, ${levels} levels down`;
}

function describePlace(url: string | null) {
  if (url === "http://*/") return <strong>Any site</strong>;
  return url ? shortUrl(url) : <strong>Anywhere else</strong>;
}

const COLUMNS: Column<CreationRule>[] = [
  { title: "Under", cell: ({ url }) => describePlace(url) },
  { title: "One web entity for", cell: ({ rule }) => describeRule(rule) },
];

export function Rules() {
  const rules = useCall("getRules", {}, { live: true });
  return (
    <Page
      title="Rules"
      lead="Rules draw the boundaries of newly found sites, so that each blog on a platform can be its own web entity."
    >
      <OfferedRules />
      <NewRule />
      <Card title="Rules in force" lead="Removing a rule keeps the web entities that it made.">
        <Loaded answer={rules}>
          {(rows) => (
            <Table
              label="Rules in force"
              rows={rows}
              maxRows={12}
              columns={[
                ...COLUMNS,
                iconColumn<CreationRule>({
                  title: "Remove",
                  icon: "trash",
                  writes: true,
                  when: ({ url, rule }) => !!url || rule !== "domain",
                  label: ({ url }) => `Remove the rule for ${url ?? "anywhere else"}`,
                  onClick: ({ prefix, rule }) =>
                    undoableChange("removeRule", { prefix, replaces: rule }, "Rule removed."),
                }),
              ]}
            />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}

const ALL_SHIPPED = { prefix: "", rule: "shipped" };

function OfferedRules() {
  const offered = useCall("getRules", { offered: true }).data;
  const [isOpen, setOpen] = useState(false);
  const preview = useCall("previewRule", isOpen ? ALL_SHIPPED : null);
  if (!offered?.length) return null;

  const add = async () => {
    const done = (effect: RuleEffect) =>
      `Rules added. They made ${entityCount(effect.new_entities.length)}.`;
    if (await undoableChange("addRule", ALL_SHIPPED, done)) setOpen(false);
  };
  return (
    <Card
      title="Rules on offer"
      lead={`This corpus lacks ${counted(offered.length, "rule")} that a new one would have, to tell accounts on platforms apart. Your own rules stay as they are.`}
    >
      {isOpen && (
        <>
          <Table label="Rules on offer" rows={offered} maxRows={6} columns={COLUMNS} />
          <Loaded answer={preview}>{(effect) => <Preview effect={effect} />}</Loaded>
        </>
      )}
      <div class="row">
        {isOpen ? (
          <Button kind="primary" writes disabled={!preview.data} onClick={add}>
            Add these rules
          </Button>
        ) : (
          <Button onClick={() => setOpen(true)}>See what they would change</Button>
        )}
      </div>
    </Card>
  );
}

function NewRule() {
  const [prefix, setPrefix] = useParam("under");
  const [kind, setKind] = useState<RuleKind>("path-");
  const [levels, setLevels] = useState(1);
  const [regex, setRegex] = useState("");
  const [isDefault, setDefault] = useState(false);
  const rule: Rule = kind === "regex" ? { regex } : hasLevels(kind) ? kind + levels : kind;
  const isComplete = (isDefault || prefix.trim()) && (kind !== "regex" || regex);
  const wanted = isComplete ? { prefix: isDefault ? "" : prefix, rule } : null;
  const previewed = useDebounced(wanted, 350);
  const preview = useCall("previewRule", previewed);
  const isPreviewed = JSON.stringify(wanted) === JSON.stringify(previewed) && !preview.loading;
  const present = (wanted && isPreviewed && preview.data?.replaced) || "";
  const isInForce = JSON.stringify(present) === JSON.stringify(rule);

  const add = async () => {
    const done = (effect: RuleEffect) =>
      `Rule added${present && `, in place of “${describeRule(present)}”`}.` +
      ` It made ${entityCount(effect.new_entities.length)}.`;
    if (!wanted || !(await undoableChange("addRule", { ...wanted, replaces: present }, done)))
      return;
    if (route.value.query.get("under") === prefix) setPrefix("");
    setDefault(false);
  };
  return (
    <Card title="Add a rule">
      <Form onSubmit={add}>
        <div class="fields">
          <Select
            label="Where"
            value={isDefault ? "anywhere" : "under"}
            onChange={(where) => setDefault(where === "anywhere")}
            options={[
              ["under", "Under an address"],
              ["anywhere", "Anywhere else"],
            ]}
          />
          {!isDefault && (
            <TextField
              label="Address"
              placeholder="example.org"
              value={prefix}
              onChange={setPrefix}
            />
          )}
          <Select
            label="One web entity for"
            hint={`Like ${KINDS[kind].example}.`}
            value={kind}
            onChange={setKind}
            options={Object.entries(KINDS).map(
              ([key, { label }]) => [key as RuleKind, label] as const,
            )}
          />
          {hasLevels(kind) && (
            <NumberField label="Levels down" min={1} max={20} value={levels} onChange={setLevels} />
          )}
        </div>
        {kind === "regex" && (
          <TextField label="Regular expression" value={regex} onChange={setRegex} />
        )}
        {preview.error && <Notice tone="error">{preview.error.message}</Notice>}
        {present && (
          <Notice tone="warning">
            {isInForce
              ? "This rule is in force already."
              : `This replaces the rule that is there: one web entity for ${describeRule(present)}. The web entities that it made stay.`}
          </Notice>
        )}
        {wanted && preview.data && <Preview effect={preview.data} />}
        <div class="row">
          <Button kind="primary" submit writes disabled={!wanted || !isPreviewed || !preview.data}>
            Add the rule{present && !isInForce && " in its place"}
          </Button>
          {wanted && !isPreviewed && <span class="muted">Looking at what would move…</span>}
        </div>
      </Form>
    </Card>
  );
}

function Preview({ effect }: { effect: RuleEffect }) {
  if (!effect.moved_pages)
    return <Notice>No known page would move. Rules also apply to pages found later.</Notice>;
  return (
    <>
      <Notice tone="warning">
        {counted(effect.moved_pages, "known page")} would move, into{" "}
        {counted(effect.new_entities.length, "new web entity", "new web entities")}.
      </Notice>
      <Table
        label="Web entities that the rule would make"
        rows={effect.new_entities}
        maxRows={6}
        columns={[
          { title: "New web entity", cell: (entity) => entity.name },
          { title: "Status", width: 130, cell: (entity) => <StatusBadge status={entity.status} /> },
          { title: "Pages", width: 90, numeric: true, cell: (entity) => number(entity.pages) },
        ]}
      />
    </>
  );
}
