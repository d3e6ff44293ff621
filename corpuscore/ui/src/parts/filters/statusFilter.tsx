import { Checkbox, NumberField, STATUSES, type Status } from "../../kit";
import { useParam } from "../../state";
import { statusName } from "../entities/statuses";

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

/** Follows the checkboxes: how many IN sites must cite a DISCOVERED one. */
export function IfCitedBy(props: { value: string; onChange(value: string): void }) {
  return (
    <div class="row">
      <span class="muted">if cited by</span>
      <NumberField
        hideLabel
        label="Discovered sites cited by at least this many IN sites"
        value={Number(props.value) || 0}
        onChange={(value) => props.onChange(String(value))}
      />
    </div>
  );
}
