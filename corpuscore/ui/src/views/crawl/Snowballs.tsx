import { useState } from "preact/hooks";

import { change, crawlProgress, useCall } from "../../api";
import type { CrawlSettings, Snowball } from "../../api/generated";
import {
  Button,
  Checkbox,
  Dialog,
  Form,
  Notice,
  NumberField,
  SubmitOrCancel,
  TextField,
  counted,
  entityCount,
} from "../../kit";
import { CrawlLimits } from "../../parts/crawls/CrawlOptions";
import { LinkSwitch, usePlace } from "../../parts/links/filter";

/** The snowballs under way, or else how the last one ended. */
export function Snowballs() {
  const all = useCall("getSnowballs", {}, { live: true }).data ?? [];
  const pushed = crawlProgress.use().snowballs;
  const shown = all.filter(({ state }, index) => state === "running" || index === all.length - 1);
  return (
    <>
      {shown.map((known) => {
        const snowball =
          (known.state === "running" && pushed.find(({ id }) => id === known.id)) || known;
        const taken = `${entityCount(snowball.entities)} taken in, ${counted(snowball.pages, "page")} fetched.`;
        return (
          <Notice
            key={snowball.id}
            action={
              snowball.state === "running" && (
                <Button small writes onClick={() => change("cancelSnowball", { id: snowball.id })}>
                  Stop it
                </Button>
              )
            }
          >
            <strong>
              {snowball.state === "running"
                ? `Snowball, round ${snowball.round} of ${snowball.rounds}:`
                : `Last snowball, ${snowball.state}:`}
            </strong>{" "}
            {taken} {describeLinks(snowball.links)} {snowball.reason}
          </Notice>
        );
      })}
    </>
  );
}

function describeLinks(links: Snowball["links"]): string {
  const { place, matching, wave } = links ?? {};
  const limits = [
    place && (String(place) === "content" ? "in the text" : `placed in ${place}`),
    matching && `from pages that match “${matching}”`,
    wave && `in the wave “${wave}”`,
  ].filter(Boolean);
  return limits.length ? `Only links ${limits.join(", ")} count.` : "";
}

export function SnowballDialog({ onClose }: { onClose(): void }) {
  const [limits, setLimits] = useState({ rounds: 1, min_citations: 2, max_entities: 100 });
  const field = (key: keyof typeof limits, label: string) => (
    <NumberField
      label={label}
      min={1}
      value={limits[key]}
      onChange={(value) => setLimits({ ...limits, [key]: value })}
    />
  );
  const defaults = useCall("getCrawlSettings", {}, { once: true }).data;
  const [each, setEach] = useState<Partial<CrawlSettings>>({});
  const place = usePlace();
  const [byRelevance, setByRelevance] = useState(false);
  const [percent, setPercent] = useState(50);
  const [topic, setTopic] = useState("");
  const relevance = byRelevance ? { min_relevance: percent / 100, topic } : {};
  const start = async () =>
    (await change("snowball", { ...limits, ...each, ...relevance, place })) && onClose();
  return (
    <Dialog title="Snowball" onClose={onClose}>
      <p class="muted">
        Crawls your new sites, then sets to IN and crawls the sites that enough of yours cite,
        without asking you. Large platforms are never taken in. Each round is a step that Undo takes
        back, which also stops the snowball.
      </p>
      <Form onSubmit={start}>
        {field("min_citations", "Take in a site when this many IN sites cite it")}
        <div class="row">
          <span class="muted">Count as citations</span>
          <LinkSwitch />
        </div>
        <Checkbox
          label="Peek first, and take in only relevant sites"
          value={byRelevance}
          onChange={setByRelevance}
        />
        {byRelevance && (
          <div class="fields">
            <NumberField
              label="Least relevance, in %"
              max={100}
              value={percent}
              onChange={setPercent}
            />
            <TextField label="Words of the topic, if any" value={topic} onChange={setTopic} />
          </div>
        )}
        <div class="fields">
          {field("rounds", "Rounds")}
          {field("max_entities", "Sites to take in, at most")}
        </div>
        {defaults && (
          <CrawlLimits
            settings={{ ...defaults, ...each }}
            update={(changes) => setEach({ ...each, ...changes })}
          />
        )}
        <SubmitOrCancel icon="play" onCancel={onClose}>
          Start the snowball
        </SubmitOrCancel>
      </Form>
    </Dialog>
  );
}
