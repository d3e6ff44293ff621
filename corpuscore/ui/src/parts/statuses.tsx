import type { Entity } from "../api/generated";
import { Button, Checkbox, Segmented, STATUSES, curate, entityCount, useParam } from "../kit";
import { useSession, type Status } from "../kit";

/** As much of a web entity as acting on it takes. */
export type Named = Pick<Entity, "lru" | "name">;

export const DECISIONS = ["IN", "UNDECIDED", "OUT"] as const;
export const STATUS_KEYS: Record<string, Status> = { i: "IN", u: "UNDECIDED", o: "OUT" };

export const namesOf = (entities: Named[]) =>
  entities.length === 1 ? entities[0]!.name : entityCount(entities.length);

export function setStatus(entities: Named[], status: Status) {
  const done = `${namesOf(entities)} ${entities.length === 1 ? "is" : "are"} now ${status}.`;
  return curate("setStatuses", { lrus: entities.map(({ lru }) => lru), status }, done);
}

export function StatusPicker({ entity }: { entity: Named & { status: Status } }) {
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

/** Statuses chosen with checkboxes, and kept in the address. */
export function useStatusFilter(usual: Status[]) {
  const [text, setText] = useParam("status", usual.join(","));
  const chosen = STATUSES.filter((status) => text.split(",").includes(status));
  const toggle = (status: Status) =>
    setText(
      STATUSES.filter((one) => chosen.includes(one) !== (one === status)).join(",") || "none",
    );
  const checkboxes = STATUSES.map((status) => (
    <Checkbox
      key={status}
      label={statusName(status)}
      value={chosen.includes(status)}
      onChange={() => toggle(status)}
    />
  ));
  return [chosen, checkboxes] as const;
}
