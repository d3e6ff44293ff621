import { useEffect, useRef, useState } from "preact/hooks";

import type { TopicStudy } from "../api/generated";
import { Bar, Button, Checkbox, Dialog, Form, Notice, Select, TextField, change } from "../kit";
import { counted, linesOf, number, refresh, useCall } from "../kit";

const STEPS = {
  "home pages": "Fetching home pages",
  sections: "Fetching sections",
  visits: "Visiting pages in the browser",
};

/** How the latest study is going. Each of its steps refreshes the page. */
export function StudyProgress() {
  const study = useCall(
    "getTopicStudy",
    {},
    { poll: (latest) => latest?.state === "running" },
  ).data;
  const stage = study && `${study.state} ${study.step}`;
  const earlier = useRef(stage);
  useEffect(() => {
    if (earlier.current && stage !== earlier.current) refresh();
    earlier.current = stage;
  }, [stage]);
  if (study?.state === "running") return <Running study={study} />;
  if (!study?.reason) return null;
  return <Notice tone={study.state === "failed" ? "error" : "warning"}>{study.reason}</Notice>;
}

function Running({ study }: { study: TopicStudy }) {
  return (
    <Notice>
      <div class="row">
        <span role="status">
          {STEPS[study.step]}: {number(study.done)} of {counted(study.total, "page")}.{" "}
          {study.reason}
        </span>
        <span class="grow">
          <Bar share={study.done / study.total} />
        </span>
        <Button small writes onClick={() => change("cancelTopicStudy", {})}>
          Cancel
        </Button>
      </div>
    </Notice>
  );
}

export function StartStudy() {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button kind="primary" icon="play" writes onClick={() => setOpen(true)}>
        Run a study
      </Button>
      {isOpen && <StudyDialog onClose={() => setOpen(false)} />}
    </>
  );
}

function StudyDialog({ onClose }: { onClose(): void }) {
  const [text, setText] = useState("");
  const [method, setMethod] = useState<"" | "html">("");
  const [again, setAgain] = useState(false);
  const start = async () => {
    const homepages = text.trim() ? linesOf(text) : null;
    const params = { homepages, method: method || null, refresh: again };
    if (await change("startTopicStudy", params)) onClose();
  };
  return (
    <Dialog title="Run a study" onClose={onClose}>
      <Form onSubmit={start}>
        <TextField
          label="Home pages"
          hint="One on each line. Leave it empty to study all the web entities that are IN."
          placeholder="https://www.example.org/"
          rows={6}
          autofocus
          value={text}
          onChange={setText}
        />
        <Select
          label="Find trackers by"
          value={method}
          onChange={setMethod}
          options={[
            ["", "Visiting each page in a browser, if there is one"],
            ["html", "Reading its HTML only: quick, but misses what scripts add"],
          ]}
        />
        <Checkbox label="Fetch and visit known pages again" value={again} onChange={setAgain} />
        <footer>
          <Button kind="primary" submit writes>
            Start
          </Button>
        </footer>
      </Form>
    </Dialog>
  );
}
