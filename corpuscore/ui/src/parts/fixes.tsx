// The ways out of a crawl that went wrong.
import { useState } from "preact/hooks";

import type { CrawlDetails } from "../api/generated";
import { Button, Dialog, Form, Loaded, TextField, change, curate, linesOf, useCall } from "../kit";
import { isActive } from "./crawlStates";
import { merge } from "./MergeDialog";
import type { Named } from "./statuses";

/** For a site that now lives at `url`: join it with whatever is there. */
export function FollowMove(props: { entity: Named; url: string; onFixed(kept: Named): unknown }) {
  const { entity, url, onFixed } = props;
  const address = useCall("describeAddresses", { urls: [url] }).data?.[0];
  const stem = address?.stems?.find(({ depth }) => depth === address.depth);
  if (!stem) return null;
  const owner = address?.entity;
  const fix = async (fixing: Promise<Named | undefined>) => {
    const kept = await fixing;
    if (kept) await onFixed(kept);
  };
  if (owner?.lru === entity.lru) {
    return (
      <Button small writes onClick={() => onFixed(entity)}>
        Retry
      </Button>
    );
  }
  if (owner && owner.status !== "DISCOVERED") {
    return (
      <Button
        small
        writes
        icon="merge"
        label={`Merge into ${owner.name}`}
        onClick={() => fix(merge([entity], owner))}
      >
        Merge
      </Button>
    );
  }
  const add = () =>
    owner
      ? merge([owner], entity)
      : curate(
          "WebEntity.addPrefix",
          { lru: entity.lru, prefix: stem.prefix },
          `${entity.name} now includes ${stem.name}.`,
        );
  return (
    <Button
      small
      writes
      icon="plus"
      label={`Add the new address, ${stem.name}`}
      onClick={() => fix(add())}
    >
      Add the new address
    </Button>
  );
}

export function StartPagesButton({ entity, onSaved }: { entity: Named; onSaved(): unknown }) {
  const [isOpen, setOpen] = useState(false);
  const details = useCall("WebEntity.get", isOpen ? { lru: entity.lru } : null);
  const [text, setText] = useState<string>();
  const save = async (start_pages: string[]) => {
    if (!(await curate("WebEntity.update", { lru: entity.lru, start_pages }, "Start pages saved.")))
      return;
    setOpen(false);
    await onSaved();
  };
  return (
    <>
      <Button small writes onClick={() => setOpen(true)}>
        Start elsewhere
      </Button>
      {isOpen && (
        <Dialog title={`Start pages of ${entity.name}`} onClose={() => setOpen(false)}>
          <Loaded answer={details}>
            {({ start_pages, homepage }) => {
              const shown = text ?? (start_pages.join("\n") || (homepage ?? ""));
              return (
                <Form onSubmit={() => save(linesOf(shown))}>
                  <TextField
                    label="Start pages"
                    hint="One address on each line, within this site."
                    rows={4}
                    value={shown}
                    onChange={setText}
                    autofocus
                  />
                  <footer>
                    <Button kind="primary" submit>
                      Save and retry
                    </Button>
                  </footer>
                </Form>
              );
            }}
          </Loaded>
        </Dialog>
      )}
    </>
  );
}

/** What can be done about a crawl as it stands: steer it, or mend what stopped it. */
export function CrawlActions({ crawl }: { crawl: CrawlDetails }) {
  const { id, name, depth, max_pages, state, cause, moved_to } = crawl;
  const again = ({ lru }: Named, render?: boolean) =>
    change("crawl", { lrus: [lru], depth, max_pages, render });

  if (isActive(crawl)) {
    return (
      <>
        {state === "paused" ? (
          <Button
            small
            writes
            icon="play"
            label={`Resume ${name}`}
            onClick={() => change("resumeCrawl", { id })}
          />
        ) : (
          <Button
            small
            writes
            icon="pause"
            label={`Pause ${name}`}
            onClick={() => change("pauseCrawl", { id })}
          />
        )}
        <Button
          small
          writes
          icon="close"
          label={`Cancel the crawl of ${name}`}
          onClick={() => change("cancelCrawl", { id })}
        />
      </>
    );
  }
  if (moved_to) {
    // What it was merged into may have been crawled already, or left out on purpose.
    const goOn = (kept: Named) => kept.lru === crawl.lru && again(kept);
    return <FollowMove entity={crawl} url={moved_to} onFixed={goOn} />;
  }
  if (cause === "only_script") {
    return (
      <Button small writes onClick={() => again(crawl, true)}>
        Crawl in a browser
      </Button>
    );
  }
  if (state !== "failed") return null;
  return (
    <>
      <Button
        small
        writes
        onClick={() => (crawl.can_resume ? change("resumeCrawl", { id }) : again(crawl))}
      >
        Retry
      </Button>
      <StartPagesButton entity={crawl} onSaved={() => again(crawl)} />
    </>
  );
}
