import { useState } from "preact/hooks";

import { undoableChange, useCall } from "../../api";
import type { Codebook } from "../../api/generated";
import {
  Badge,
  Button,
  Card,
  Dialog,
  Empty,
  Form,
  Loaded,
  Notice,
  SubmitOrCancel,
  TextField,
  entityCount,
  number,
} from "../../kit";
import { href } from "../../state";
import { CodebookDialog, type Pair } from "./CodebookDialog";

const VALUES_SHOWN = 50;

export function Codebooks() {
  const codebooks = useCall("getCodebooks", {});
  const tags = new Map(Object.entries(useCall("getTags", {}).data ?? {}));
  const [isWriting, setWriting] = useState(false);
  // Kept here, so that what is typed outlives a category that somebody renames meanwhile.
  const [edited, setEdited] = useState<{ name: string; values: Pair[] }>();
  const write = (
    <Button writes kind="primary" icon="plus" onClick={() => setWriting(true)}>
      New category
    </Button>
  );
  return (
    <Loaded answer={codebooks}>
      {(found) => {
        const categories = [...new Set([...found.map((each) => each.category), ...tags.keys()])];
        return (
          <div class="stack reading-width">
            {categories.length ? (
              <div class="row">{write}</div>
            ) : (
              <Empty icon="tag" title="No tag category yet" action={write}>
                A codebook lists the values of a category and defines them. No other value can then
                be given, by anybody or by an import.
              </Empty>
            )}
            {categories.map((category) => (
              <Category
                key={category}
                name={category}
                codebook={found.find((each) => each.category === category)}
                counts={new Map(Object.entries(tags.get(category) ?? {}))}
                categories={categories}
                onEdit={(values) => setEdited({ name: category, values })}
              />
            ))}
            {edited && (
              <CodebookDialog
                {...edited}
                codebook={found.find((each) => each.category === edited.name)}
                onClose={() => setEdited(undefined)}
              />
            )}
            {isWriting && (
              <CodebookDialog taken={categories} values={[]} onClose={() => setWriting(false)} />
            )}
          </div>
        );
      }}
    </Loaded>
  );
}

function Category(props: {
  name: string;
  codebook?: Codebook;
  counts: Map<string, number>;
  categories: string[];
  onEdit(values: Pair[]): void;
}) {
  const { name, codebook, counts } = props;
  const uncoded = useCall("countWebEntities", { status: "IN", tags: { [name]: null } }).data;
  const [renamed, setRenamed] = useState<{ value?: string }>();
  const defined = Object.entries(codebook?.values ?? {});
  const values = defined.length ? defined : [...counts.keys()].map((v): Pair => [v, ""]);
  const [limit, setLimit] = useState(VALUES_SHOWN);
  const actions = (
    <>
      <Badge tone={codebook ? "accent" : "plain"}>
        {codebook ? (codebook.single ? "one value" : "several values") : "no codebook"}
      </Badge>
      <Button small writes label={`Rename the category ${name}`} onClick={() => setRenamed({})}>
        Rename
      </Button>
      <Button small writes onClick={() => props.onEdit(values)}>
        {codebook ? "Edit the codebook" : "Write a codebook"}
      </Button>
    </>
  );
  return (
    <Card title={name} lead={codebook?.description} actions={actions}>
      <ul class="lines codebook">
        {values.slice(0, limit).map(([value, definition]) => (
          <li key={value}>
            <strong>{value}</strong>
            <span class="muted grow">{definition}</span>
            <a
              href={href("entities", { tag: `${name}\n${value}` })}
              aria-label={`${entityCount(counts.get(value) ?? 0)} with ${value}`}
            >
              {number(counts.get(value) ?? 0)}
            </a>
            <Button
              small
              writes
              kind="quiet"
              icon="pen"
              label={`Rename or merge ${value}`}
              onClick={() => setRenamed({ value })}
            />
          </li>
        ))}
      </ul>
      <div class="row">
        {values.length > limit && (
          <Button small onClick={() => setLimit(limit * 5)}>
            Show more of {number(values.length)}
          </Button>
        )}
        {!!uncoded && (
          <a href={href("entities", { status: "IN", tag: name })}>
            {entityCount(uncoded)} IN and not coded
          </a>
        )}
      </div>
      {renamed && (
        <RenameDialog
          category={name}
          value={renamed.value}
          known={renamed.value ? values.map(([value]) => value) : props.categories}
          onClose={() => setRenamed(undefined)}
        />
      )}
    </Card>
  );
}

/** Renames a value, or without one, the category. */
function RenameDialog(props: {
  category: string;
  value?: string;
  known: string[];
  onClose(): void;
}) {
  const { category, value, onClose } = props;
  const old = value ?? category;
  const others = props.known.filter((name) => name !== old);
  const [to, setTo] = useState("");
  const merges = others.includes(to.trim());
  const rename = async () => {
    const done = (count: number) => `${merges ? "Merged" : "Renamed"} in ${entityCount(count)}.`;
    const count = await undoableChange("renameTag", { category, to, values: value }, done);
    if (count !== undefined) onClose();
  };
  return (
    <Dialog title={`Rename ${old}`} onClose={onClose}>
      <Form onSubmit={rename}>
        <TextField
          label="New name"
          hint="Choose a name that exists to merge the two."
          value={to}
          onChange={setTo}
          suggestions={others}
          required
          autofocus
        />
        {merges && (
          <Notice>
            {old} will be merged into {to}.
          </Notice>
        )}
        <SubmitOrCancel onCancel={onClose}>{merges ? "Merge" : "Rename"}</SubmitOrCancel>
      </Form>
    </Dialog>
  );
}
