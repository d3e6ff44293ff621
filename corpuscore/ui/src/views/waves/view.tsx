import { useState } from "preact/hooks";

import { change, download, useCall } from "../../api";
import type { Wave } from "../../api/generated";
import {
  Badge,
  Button,
  Card,
  DeleteButton,
  Empty,
  Loaded,
  Page,
  counted,
  entityCount,
  number,
} from "../../kit";
import { WaveDialog } from "../../parts/time/WaveDialog";
import { dateOf, inOrderOfTime, isUnderWay } from "../../parts/time/waves";
import { href } from "../../state";
import { WaveComparison } from "./WaveComparison";

export function Waves() {
  const waves = useCall("getWaves", {}, { live: true, poll: (all) => all.some(isUnderWay) });
  const [isStarting, setStarting] = useState(false);
  const begun = inOrderOfTime(waves.data);
  const ended = begun.filter((wave) => !isUnderWay(wave)).map(({ name }) => name);
  const actions = (
    <>
      <Button
        icon="download"
        disabled={!begun.length}
        onClick={() => download("export/waves.gexf")}
      >
        Dynamic GEXF
      </Button>
      <Button writes kind="primary" icon="play" onClick={() => setStarting(true)}>
        Start a wave
      </Button>
    </>
  );
  return (
    <Page title="Waves" lead="Crawl the same sites again, and see what changed." actions={actions}>
      <Loaded answer={waves}>
        {(all) =>
          all.length ? (
            <Card>
              <ul class="lines roomy" aria-label="Waves">
                {all.map((wave) => (
                  <WaveLine key={wave.name} wave={wave} />
                ))}
              </ul>
            </Card>
          ) : (
            <Empty icon="waves" title="No wave yet">
              A wave crawls your sites, live or at an archive date, and keeps what it saw under a
              name. Two waves can be compared.
            </Empty>
          )
        }
      </Loaded>
      {ended.length > 1 && <WaveComparison names={ended} />}
      {isStarting && <WaveDialog onClose={() => setStarting(false)} />}
    </Page>
  );
}

/** It may have finished since it was drawn. */
function describeCancel({ name, state, every_days }: Wave): string {
  if (state === "cancelled") return `Cancelled “${name}”${every_days ? " and its repeats" : ""}.`;
  return `“${name}” had already finished${every_days ? ". Its repeats are cancelled" : ""}.`;
}

function WaveLine({ wave }: { wave: Wave }) {
  const { name, state, started_at, every_days } = wave;
  const facts = [
    dateOf(wave),
    started_at
      ? `${number(wave.whole_entities)} of ${entityCount(wave.entities)} seen whole`
      : entityCount(wave.entities),
    started_at && counted(wave.pages, "page"),
    wave.errors && `${number(wave.errors)} failed`,
    state !== "cancelled" && every_days && `every ${counted(every_days, "day")}`,
    wave.reason,
  ];
  return (
    <li>
      <div class="grow">
        <h2>
          {name} <Badge tone={state === "running" ? "accent" : "plain"}>{state}</Badge>
        </h2>
        <span class="muted">{facts.filter(Boolean).join(" · ")}</span>
      </div>
      {started_at && (
        <a
          class="button small"
          href={
            state === "running"
              ? href("crawl", { show: "active" })
              : href("network", { wave: name })
          }
        >
          {state === "running" ? "Its crawls" : "Its network"}
        </a>
      )}
      {(isUnderWay(wave) || state === "scheduled") && (
        <Button
          small
          writes
          label={`Cancel ${name}`}
          onClick={() => change("cancelWave", { name }, describeCancel)}
        >
          Cancel
        </Button>
      )}
      <DeleteButton name={name} onConfirm={() => change("deleteWave", { name }, "Wave deleted.")}>
        {(isUnderWay(wave) || state === "scheduled") && "It is cancelled, with any repeats. "}
        It can no longer be read or compared as a wave. Its crawls, and the versions of pages that
        they saw, stay.
      </DeleteButton>
    </li>
  );
}
