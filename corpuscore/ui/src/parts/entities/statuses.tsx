// Setting web entities to IN, UNDECIDED or OUT, by button or by key.
import { undoableChange } from "../../api";
import { Button, STATUSES, Segmented, type Status } from "../../kit";
import { useSession } from "../../state";
import { namesOf, refOf, type NamedEntity } from "./names";

const DECISIONS = ["IN", "UNDECIDED", "OUT"] as const;
export const STATUS_KEYS: Record<string, Status> = { i: "IN", u: "UNDECIDED", o: "OUT" };

/** For this long, a row may not yet show the status that was given to it here. */
const CATCH_UP_MS = 3000;
const justSet = new Set<string[]>();

/** Set a status, unless somebody has changed one of those that are shown. */
export async function setStatus(entities: (NamedEntity & { status?: Status })[], status: Status) {
  const done = `${namesOf(entities)} ${entities.length === 1 ? "is" : "are"} now ${status}.`;
  const lrus = entities.map(refOf);
  const own = new Set([...justSet].flat());
  const was: Record<string, string> = {};
  for (const one of entities) if (one.status && !own.has(refOf(one))) was[refOf(one)] = one.status;
  justSet.add(lrus);
  const count = await undoableChange("setStatuses", { lrus, status, was }, done);
  setTimeout(() => justSet.delete(lrus), count === undefined ? 0 : CATCH_UP_MS);
  return count;
}

export function StatusPicker({ entity }: { entity: NamedEntity & { status: Status } }) {
  return (
    <Segmented<Status>
      label="Status"
      value={entity.status}
      options={entity.status === "DISCOVERED" ? STATUSES : DECISIONS}
      disabled={!useSession().canWrite}
      onChange={(status) => status !== entity.status && void setStatus([entity], status)}
    />
  );
}

export function DecisionButtons(props: { onDecide(status: Status): unknown; about?: string }) {
  return (
    <>
      {DECISIONS.map((status) => (
        <span key={status} class={`decision ${status.toLowerCase()}`}>
          <Button
            small
            writes
            label={props.about && `Set ${props.about} to ${status}`}
            onClick={() => props.onDecide(status)}
          >
            {status}
          </Button>
        </span>
      ))}
    </>
  );
}

export const statusName = (status: Status) => status[0] + status.slice(1).toLowerCase();
