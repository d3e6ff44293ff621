import { Button, call, counted, Notice, refresh, useCall } from "../../kit";

/** Says so when an answer leaves out pages that have no text yet. */
export function Uncleaned() {
  const pending = useCall("getTextStatus", {}, { live: true }).data?.pending;
  if (!pending) return null;
  return (
    <Notice tone="warning">
      <div class="row">
        <span class="grow">Left out until cleaned: {counted(pending, "page")}.</span>
        <Button small onClick={() => call("getTextStatus", { wait: true }).then(refresh)}>
          Wait for them
        </Button>
      </div>
    </Notice>
  );
}
