import { useState } from "preact/hooks";

import { undoableChange, useCall } from "../../api";
import {
  Button,
  Dialog,
  Form,
  Notice,
  Select,
  SubmitOrCancel,
  TextField,
  counted,
  entityCount,
} from "../../kit";
import { refOf } from "../../parts/entities/names";
import { communityNames, type Measured } from "./measures";

/** Turns one community, or each, into a tag. `first` is the name of the one to offer first. */
export function CommunityDialog(props: { measured: Measured; first?: string; onClose(): void }) {
  // The communities that were on the screen when it opened, whatever has been read since.
  const [{ nodes, filter, modularity }, setMeasured] = useState(props.measured);
  const names = communityNames(nodes);
  const [which, setWhich] = useState(
    String([...names].find(([, name]) => name === props.first)?.[0] ?? ""),
  );
  const [category, setCategory] = useState("Community");
  const [value, setValue] = useState("");
  const known = Object.keys(useCall("getTags", {}).data ?? {});
  const members = nodes.filter((n) => (which ? n.community === +which : names.has(n.community)));
  const done = `Tagged ${entityCount(members.length)}.`;
  const takeNew = () => {
    setMeasured(props.measured);
    setWhich("");
  };
  const submit = async () => {
    const tags = { [category]: value.trim() || names.get(+which)! };
    const lrus = members.map(refOf);
    const result = await (which
      ? undoableChange("tagWebEntities", { lrus, tags, mode: "replace" }, done)
      : undoableChange("tagCommunities", { ...filter, category, modularity }, done));
    if (result !== undefined) props.onClose();
  };
  return (
    <Dialog title="Make a tag of a community" onClose={props.onClose}>
      <Form writes onSubmit={submit}>
        <Select<string>
          label="Community"
          value={which}
          onChange={setWhich}
          options={[
            ["", `Each of the ${counted(names.size, "community", "communities")}`],
            ...[...names].map(([number, name]) => [String(number), name] as const),
          ]}
        />
        <TextField
          required
          label="Category"
          value={category}
          onChange={setCategory}
          suggestions={known}
        />
        {which && (
          <TextField
            label="Value"
            value={value}
            onChange={setValue}
            placeholder={names.get(+which)}
          />
        )}
        {known.includes(category.trim()) && (
          <Notice tone="warning">
            This replaces the members’ values in “{category.trim()}”. Other web entities keep
            theirs.
          </Notice>
        )}
        {props.measured.modularity !== modularity && (
          <Notice
            tone="warning"
            action={
              <Button small onClick={takeNew}>
                Use its new communities
              </Button>
            }
          >
            The network has changed since you opened this.
          </Notice>
        )}
        <SubmitOrCancel onCancel={props.onClose}>Tag {entityCount(members.length)}</SubmitOrCancel>
      </Form>
    </Dialog>
  );
}
