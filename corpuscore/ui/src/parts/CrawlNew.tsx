import { useState } from "preact/hooks";

import { Button, number, useLoad } from "../kit";
import { CrawlDialog } from "./CrawlDialog";
import { uncrawled } from "./crawlStates";
import type { Named } from "./statuses";

const COUNTED = 500;

/** How many IN entities were never crawled, in words; "" for none, undefined until known. */
export function useUncrawledCount(): string | undefined {
  const count = useLoad("uncrawled", (signal) => uncrawled(COUNTED, signal), { live: true }).data
    ?.length;
  if (count === undefined) return undefined;
  return count ? number(count) + (count === COUNTED ? "+" : "") : "";
}

/** Crawls the IN entities that were never crawled. It shows only when there are some. */
export function CrawlNew({ count }: { count: string | undefined }) {
  const [entities, setEntities] = useState<Named[]>();
  return (
    <>
      {count && (
        <Button kind="primary" icon="globe" writes onClick={() => uncrawled().then(setEntities)}>
          Crawl {count} new {count === "1" ? "site" : "sites"}
        </Button>
      )}
      {entities && <CrawlDialog entities={entities} onClose={() => setEntities(undefined)} />}
    </>
  );
}
