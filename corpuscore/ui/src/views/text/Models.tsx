import { useEffect } from "preact/hooks";

import { change, useCall } from "../../api";
import type { CleaningModel } from "../../api/generated";
import { Badge, Button, Card, Loaded, Notice, Table, dateTime, number } from "../../kit";
import { JobProgress } from "../../parts/jobs/JobProgress";
import { useJob } from "../../parts/jobs/useJob";
import { toast } from "../../state";
import { score } from "./tags";

export function Models() {
  const models = useCall("getCleaningModels", {});
  const inUse = models.data?.find((model) => model.in_use);
  const training = useJob("training");
  const isTrained = training.ended?.state === "finished";
  useEffect(() => void (isTrained && toast("Trained.")), [isTrained, training.ended?.id]);
  const train = () => change("startJob", { kind: "training" }).then(training.follow);
  const apply = (model?: CleaningModel) =>
    change("applyCleaningModel", { id: model?.id }, "Applied. The pages are being cleaned again.");
  return (
    <Card
      title="A model for this corpus"
      lead="It starts from the shipped model and learns from your annotations. Scores are F1 on the annotated pages, each judged by a model that did not see it."
      actions={
        <Button kind="primary" writes disabled={training.isRunning} onClick={train}>
          Train a model
        </Button>
      }
    >
      <JobProgress job={training} />
      <Notice
        action={
          inUse && (
            <Button small writes onClick={() => apply()}>
              Go back to the shipped model
            </Button>
          )
        }
      >
        {inUse ? `Model ${inUse.id}` : "The shipped model"} is in use.
      </Notice>
      <Loaded answer={models}>
        {(all) =>
          all.length > 0 && (
            <Table
              label="Trained models"
              rows={all.flatMap((model) => model.scores.map((scores) => ({ model, ...scores })))}
              maxRows={10}
              columns={[
                { title: "Model", width: 100, cell: ({ model }) => `Model ${model.id}` },
                { title: "Trained", cell: ({ model }) => dateTime(model.trained_at) },
                { title: "Mode", width: 90, cell: (row) => row.mode },
                { title: "Pages", width: 80, numeric: true, cell: (row) => number(row.pages) },
                { title: "Shipped model", numeric: true, cell: (row) => score(row.shipped) },
                {
                  title: "This model",
                  numeric: true,
                  cell: (row) => (row.trained === null ? "needs 2 pages" : score(row.trained)),
                },
                {
                  title: "Use",
                  header: "",
                  width: 100,
                  cell: ({ model }) =>
                    model.in_use ? (
                      <Badge tone="good">In use</Badge>
                    ) : (
                      <Button
                        small
                        writes
                        label={`Apply model ${model.id}`}
                        onClick={() => apply(model)}
                      >
                        Apply
                      </Button>
                    ),
                },
              ]}
            />
          )
        }
      </Loaded>
    </Card>
  );
}
