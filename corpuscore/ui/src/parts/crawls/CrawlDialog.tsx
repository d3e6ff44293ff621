import { useState } from "preact/hooks";

import { change, useCall } from "../../api";
import type { CrawlSettings } from "../../api/generated";
import { Dialog, Form, Loaded, Notice, SubmitOrCancel, TextField, day } from "../../kit";
import { go } from "../../state";
import { namesOf, refOf, type NamedEntity } from "../entities/names";
import { CrawlLimits, CrawlOptions } from "./CrawlOptions";
import { StartPageChecks } from "./StartPageChecks";

interface Props {
  entities: NamedEntity[];
  onClose(): void;
}

/** Checks the start pages of some web entities, takes the limits, and starts their crawls. */
export function CrawlDialog(props: Props) {
  const defaults = useCall("getCrawlSettings", {}, { once: true });
  const [entities, setEntities] = useState(props.entities);
  const onMerged = (gone: NamedEntity, kept: NamedEntity) =>
    setEntities((before) => {
      const after = before.map((entity) => (entity.lru === gone.lru ? kept : entity));
      return [...new Map(after.map((entity) => [entity.lru, entity])).values()];
    });
  return (
    <Dialog wide title={`Crawl ${namesOf(entities)}`} onClose={props.onClose}>
      <StartPageChecks entities={entities} onMerged={onMerged} />
      <Loaded answer={defaults}>
        {(settings) => <Launch entities={entities} defaults={settings} onClose={props.onClose} />}
      </Loaded>
    </Dialog>
  );
}

function Launch({ entities, defaults, onClose }: Props & { defaults: CrawlSettings }) {
  const [settings, setSettings] = useState(defaults);
  const [cookies, setCookies] = useState("");
  const update = (changes: Partial<CrawlSettings>) => setSettings({ ...settings, ...changes });
  const launch = async () => {
    const { depth, max_pages, max_time, exclude, sitemaps, user_agent, render, screenshots } =
      settings;
    const started = await change("crawl", {
      lrus: entities.map(refOf),
      ...{ depth, max_pages, max_time, exclude, sitemaps, user_agent, render, screenshots },
      documents: settings.documents,
      cookies: (entities.length === 1 && cookies.trim()) || undefined,
    });
    if (started === undefined) return;
    onClose();
    go("crawl");
  };
  return (
    <Form onSubmit={launch}>
      {settings.archive_date && (
        <Notice>Pages come from a web archive, as of {day(settings.archive_date)}.</Notice>
      )}
      <CrawlLimits settings={settings} update={update} />
      <details>
        <summary>More options</summary>
        <div class="stack">
          <CrawlOptions settings={settings} update={update} />
          {entities.length === 1 && (
            <TextField
              label="Cookies"
              hint="To pass a consent wall or a login, like name=value; other=value. Kept only while the crawl lasts."
              value={cookies}
              onChange={setCookies}
            />
          )}
        </div>
      </details>
      <SubmitOrCancel icon="play" onCancel={onClose}>
        Start crawling
      </SubmitOrCancel>
    </Form>
  );
}
