import { useMemo } from "preact/hooks";

import type { Params } from "../api/client";
import type { CrawlDetails } from "../api/generated";
import { progress } from "../api/progress";
import { Badge, call, useLoad, type Answer, type Tone } from "../kit";

const TONES: Record<string, Tone> = { running: "accent", paused: "warning", failed: "error" };

export const isActive = ({ state }: CrawlDetails) =>
  ["queued", "running", "paused"].includes(state);

type Outcome = { state: string | null; cause?: CrawlDetails["cause"] };

/** Why a crawl that finished may still have brought next to nothing. */
const ODDITIES: Record<string, string> = { moved: "moved", only_script: "only script" };
const oddityOf = ({ state, cause }: Outcome) => state === "finished" && ODDITIES[cause ?? ""];

export const needsAttention = (crawl: Outcome) => crawl.state === "failed" || !!oddityOf(crawl);

export function CrawlBadge(crawl: Outcome & { reason: string | null }) {
  if (!crawl.state) return null;
  const oddity = oddityOf(crawl);
  return (
    <Badge tone={oddity ? "warning" : TONES[crawl.state]} title={crawl.reason ?? undefined}>
      {oddity || crawl.state}
    </Badge>
  );
}

/** Crawls, latest first. They are read once; the server then pushes those that start or change. */
export function useCrawls(
  params: Params<"getCrawlDetails">,
  entityId?: number,
): Answer<CrawlDetails[]> {
  const { crawls: pushed, stream } = progress.use();
  const answer = useLoad([params, stream], async (signal) => ({
    pushedBefore: progress.value.crawls,
    read: await call("getCrawlDetails", params, signal),
  }));
  const data = useMemo(() => {
    if (!answer.data) return undefined;
    const crawls = new Map(answer.data.read.map((crawl) => [crawl.id, crawl]));
    for (const [id, crawl] of pushed) {
      // One under way is listed even if it is older than `params.limit` reaches.
      const isNews =
        crawl !== answer.data.pushedBefore.get(id) || (!crawls.has(id) && isActive(crawl));
      if (isNews && crawl.entity_id === (entityId ?? crawl.entity_id)) crawls.set(id, crawl);
    }
    return [...crawls.values()].sort((one, other) => other.id - one.id);
  }, [answer.data, pushed]);
  return { ...answer, data };
}
