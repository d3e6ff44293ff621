import { useState } from "preact/hooks";

import { call, change, useCall } from "../../api";
import type { CrawlSettings } from "../../api/generated";
import {
  Dialog,
  Form,
  Loaded,
  NumberField,
  Segmented,
  SubmitOrCancel,
  TextField,
  entityCount,
} from "../../kit";
import { go } from "../../state";
import { CrawlLimits } from "../crawls/CrawlOptions";
import { namesOf, refOf, type NamedEntity } from "../entities/names";
import { TagFilter, tagQuery } from "../filters/TagFilter";

interface Props {
  /** By default, those that are IN. */
  entities?: NamedEntity[];
  onClose(): void;
}

export function WaveDialog(props: Props) {
  return (
    <Dialog title="Start a wave" onClose={props.onClose}>
      <Loaded answer={useCall("getCrawlSettings", {}, { once: true })}>
        {(defaults) => <WaveForm {...props} defaults={defaults} />}
      </Loaded>
    </Dialog>
  );
}

function WaveForm({ entities, defaults, onClose }: Props & { defaults: CrawlSettings }) {
  const ownDate = defaults.archive_date?.slice(0, 10) ?? "";
  const [name, setName] = useState("");
  const [tag, setTag] = useState("");
  const [source, setSource] = useState<"live" | "archive">(ownDate ? "archive" : "live");
  const [date, setDate] = useState(ownDate);
  const [days, setDays] = useState(0);
  const [settings, setSettings] = useState(defaults);
  const filter = { status: "IN", tags: tagQuery(tag) };
  const count = useCall("countWebEntities", entities ? null : filter).data;
  const isLive = source === "live";
  const isPresent = isLive ? !ownDate : date === ownDate && !!date;

  const start = async () => {
    const chosen = entities ?? (tag ? await call("getWebEntities", filter) : undefined);
    const started = await change("startWave", {
      name,
      lrus: chosen?.map(refOf),
      // The corpus's own date may have a time of day, which the field has not.
      archive_date: isPresent ? undefined : isLive ? "live" : date,
      depth: settings.depth,
      max_pages: settings.max_pages,
      every_days: (isLive && days) || undefined,
    });
    if (!started) return;
    onClose();
    go("waves");
  };
  return (
    <Form onSubmit={start}>
      <TextField label="Name" value={name} onChange={setName} required autofocus />
      {!entities && <TagFilter value={tag} onChange={setTag} />}
      <p class="muted" role="status">
        {entities
          ? `It crawls ${namesOf(entities)}.`
          : `It crawls what is IN: ${entityCount(count ?? 0)}. To choose others, select them under Entities.`}
      </p>
      <Segmented
        label="Where pages come from"
        value={source}
        onChange={setSource}
        options={[
          ["live", "The live web"],
          ["archive", "A web archive"],
        ]}
      />
      {isLive ? (
        <NumberField
          label="Repeat every so many days"
          hint="0 runs it once. It repeats only while the server runs."
          step="any"
          value={days}
          onChange={setDays}
        />
      ) : (
        <TextField label="Archive date" type="date" value={date} onChange={setDate} required />
      )}
      <CrawlLimits settings={settings} update={(some) => setSettings({ ...settings, ...some })} />
      <p class="muted">
        {isPresent
          ? "What it sees also becomes the corpus’s present."
          : "The corpus’s present is at another date, and stays as it is."}
      </p>
      <SubmitOrCancel icon="play" onCancel={onClose}>
        Start the wave
      </SubmitOrCancel>
    </Form>
  );
}
