import { useState } from "preact/hooks";

import { change, download, useCall } from "../../api";
import {
  Button,
  Card,
  DeleteButton,
  Form,
  Loaded,
  TextField,
  counted,
  dateTime,
  entityCount,
} from "../../kit";
import { SnapshotComparison } from "./SnapshotComparison";

const DOWNLOADS = [
  ["network.gexf", "Network"],
  ["entities.csv", "Web entities"],
];

export function Snapshots() {
  const snapshots = useCall("getSnapshots", {});
  const [name, setName] = useState("");
  const take = async () =>
    (await change("createSnapshot", { name: name.trim() }, "Snapshot taken.")) &&
    setName((now) => (now === name ? "" : now));
  return (
    <Loaded answer={snapshots}>
      {(all) => (
        <>
          <Card
            title="Snapshots"
            lead={!all.length && "Take one before you crawl again, to see later what changed."}
          >
            {all.length > 0 && (
              <ul class="lines roomy">
                {all.map(({ name, entities, links, created_at }) => (
                  <li key={name}>
                    <strong>{name}</strong>
                    <span class="muted grow">
                      {entityCount(entities)}, {counted(links, "link")}
                    </span>
                    <small>{dateTime(created_at)}</small>
                    {DOWNLOADS.map(([file, title]) => (
                      <Button
                        key={file}
                        small
                        icon="download"
                        label={`${title} of ${name}`}
                        onClick={() => download(`export/${file}`, { snapshot: name })}
                      >
                        {title}
                      </Button>
                    ))}
                    <DeleteButton
                      name={name}
                      onConfirm={() => change("deleteSnapshot", { name }, "Snapshot deleted.")}
                    >
                      A snapshot cannot be taken again as it was. The corpus itself is not affected.
                    </DeleteButton>
                  </li>
                ))}
              </ul>
            )}
            <Form writes class="row" onSubmit={take}>
              <TextField
                hideLabel
                label="Name of the snapshot"
                placeholder="Name, like Before coding"
                value={name}
                onChange={setName}
                required
              />
              <Button kind="primary" submit writes>
                Take a snapshot
              </Button>
            </Form>
          </Card>
          {all.length > 0 && <SnapshotComparison names={all.map(({ name }) => name)} />}
        </>
      )}
    </Loaded>
  );
}
