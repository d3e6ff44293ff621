import { useState } from "preact/hooks";

import { change, useCall } from "../../api";
import type { Codebook } from "../../api/generated";
import {
  Dialog,
  Form,
  LinesField,
  NumberField,
  Select,
  SubmitOrCancel,
  TextField,
  entityCount,
} from "../../kit";
import { TagFilter, tagQuery } from "../../parts/filters/TagFilter";
import { go, useSession } from "../../state";

export function StartDialog({ codebooks, onClose }: { codebooks: Codebook[]; onClose(): void }) {
  const { user } = useSession().status;
  const [name, setName] = useState("");
  const [category, setCategory] = useState(codebooks[0]!.category);
  const [coders, setCoders] = useState(user ? [user] : []);
  const [tag, setTag] = useState("");
  const [sample, setSample] = useState(50);
  const filter = { status: "IN", tags: tagQuery(tag) };
  const population = useCall("countWebEntities", filter).data;
  const start = async () => {
    const started = await change("startCoding", { name, category, coders, sample, ...filter });
    if (started) go("coding", { name: started.name });
  };
  return (
    <Dialog title="Start a blind coding" onClose={onClose}>
      <Form onSubmit={start}>
        <div class="fields">
          <TextField
            label="Name"
            placeholder="pilot"
            value={name}
            onChange={setName}
            required
            autofocus
          />
          <Select<string>
            label="Category"
            value={category}
            onChange={setCategory}
            options={codebooks.map((each) => each.category)}
          />
        </div>
        <LinesField
          label="Coders"
          hint="One on each line: the name of their token, or any name if they have none."
          lines={coders}
          onChange={setCoders}
        />
        <div class="fields">
          <NumberField
            label="Web entities"
            hint={
              population !== undefined &&
              `At most, drawn at random from ${entityCount(population)} IN.`
            }
            min={1}
            value={sample}
            onChange={setSample}
          />
          <TagFilter value={tag} onChange={setTag} />
        </div>
        <SubmitOrCancel onCancel={onClose}>Start</SubmitOrCancel>
      </Form>
    </Dialog>
  );
}
