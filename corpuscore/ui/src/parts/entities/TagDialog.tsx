import { useState } from "preact/hooks";

import { call, undoableChange, useCall } from "../../api";
import type { Entity } from "../../api/generated";
import { Dialog, Form, Segmented, Select, SubmitOrCancel, TextField } from "../../kit";
import { namesOf, refOf } from "./names";

type TagMode = "add" | "replace" | "remove";
const VERBS: Record<TagMode, string> = { add: "Add", replace: "Replace", remove: "Remove" };
const MODES: [TagMode, string][] = [
  ["add", "Add it"],
  ["replace", "Replace the category's values"],
  ["remove", "Remove it"],
];
let lastCategory = "";

export function TagDialog(props: { entities: Entity[]; onClose(): void }) {
  const { onClose } = props;
  // Their tags as they were seen. Once a refusal has said what changed, they are read again.
  const [entities, setEntities] = useState(props.entities);
  const known = useCall("getTags", {}).data ?? {};
  const [category, setCategory] = useState(lastCategory);
  const [typed, setValue] = useState("");
  const [wanted, setMode] = useState<TagMode>("add");
  const codebooks = useCall("getCodebooks", {}).data ?? [];
  const codebook = codebooks.find((each) => each.category === category.trim());
  const definitions = new Map(Object.entries(codebook?.values ?? {}));
  const value = definitions.size && !definitions.has(typed) ? "" : typed;
  const mode = codebook?.single && wanted === "add" ? "replace" : wanted;
  const modes = MODES.filter(([each]) => each !== "add" || !codebook?.single);
  const apply = async () => {
    const lrus = entities.map(refOf);
    const tags = { [(lastCategory = category.trim())]: [value.trim()] };
    const done = `Changed the tags of ${namesOf(entities)}.`;
    const seen = (mode === "replace" ? entities : []).map((entity) => {
      const held = new Map(Object.entries(entity.tags)).get(lastCategory) ?? [];
      return [refOf(entity), { [lastCategory]: held }];
    });
    const was = Object.fromEntries(seen);
    if (await undoableChange("tagWebEntities", { lrus, tags, mode, was }, done)) return onClose();
    const now = await call("getWebEntities", { ids: entities.map(({ id }) => id) });
    if (now.length) setEntities(now);
  };
  return (
    <Dialog title={`Tag ${namesOf(entities)}`} onClose={onClose}>
      <Form onSubmit={apply}>
        <div class="fields">
          <TextField
            label="Category"
            placeholder="Type of actor"
            value={category}
            onChange={setCategory}
            suggestions={[...new Set([...codebooks.map((c) => c.category), ...Object.keys(known)])]}
            required
            autofocus={!category}
          />
          {definitions.size ? (
            <Select<string>
              label="Value"
              hint={definitions.get(value)}
              value={value}
              onChange={setValue}
              options={[["", "Choose a value"], ...definitions.keys()]}
            />
          ) : (
            <TextField
              label="Value"
              placeholder="NGO"
              value={value}
              onChange={setValue}
              suggestions={Object.keys(known[category] ?? {})}
              required
              autofocus={!!category}
            />
          )}
        </div>
        <Segmented label="What to do" value={mode} onChange={setMode} options={modes} />
        <SubmitOrCancel disabled={definitions.size > 0 && !value} onCancel={onClose}>
          {VERBS[mode]} the tag
        </SubmitOrCancel>
      </Form>
    </Dialog>
  );
}
