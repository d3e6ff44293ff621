import { useCall } from "../../api";
import { Button, Notice } from "../../kit";
import { claimedUndo } from "../../state";
import { setStatus } from "../entities/statuses";
import { JobProgress } from "../jobs/JobProgress";
import { useJob } from "../jobs/useJob";

const SITES_NAMED = 10;

/** The latest study: how far it is, what it could not do, and which of its sites are not shown. */
export function StudyProgress() {
  const job = useJob("topic_study");
  const study = useCall("getTopicStudy", {}).data;
  const others = study?.not_in ?? [];
  const named = others.slice(0, SITES_NAMED);
  const shortfall = study?.state === "finished" && study.id === job.latest?.id && study.reason;
  const takeIn = () => {
    claimedUndo()?.clear();
    return setStatus(named, "IN");
  };
  return (
    <>
      <JobProgress job={job} />
      {shortfall && (
        <Notice
          tone="warning"
          action={<Button small kind="quiet" icon="close" label="Dismiss" onClick={job.dismiss} />}
        >
          <strong>The study has ended.</strong> {shortfall}
        </Notice>
      )}
      {named.length > 0 && (
        <Notice
          tone="warning"
          action={
            <Button small writes onClick={takeIn}>
              Set {named.length === 1 ? "it" : `these ${named.length}`} to IN
            </Button>
          }
        >
          Only sites that are IN are shown. The latest study also has{" "}
          {named.map(({ name, status }) => `${name} (${status})`).join(", ")}
          {others.length > named.length && `, and ${others.length - named.length} more`}.
        </Notice>
      )}
    </>
  );
}
