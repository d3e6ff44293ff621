import type { Params } from "../api/client";
import type { CrawlDetails, Entity } from "../api/generated";
import { progress } from "../api/progress";
import { Badge, call, useCall, type Answer, type Tone } from "../kit";

const TONES: Record<string, Tone> = { running: "accent", paused: "warning", failed: "error" };

export const isActive = ({ state }: CrawlDetails) =>
  ["queued", "running", "paused"].includes(state);

// A finished crawl says what went wrong only in its sentence. Tests hold these to the server's.
export const movedTo = (reason: string | null) =>
  /has moved to (\S+), which/.exec(reason ?? "")?.[1];
export const needsBrowser = (reason: string | null) => /is only script/.test(reason ?? "");

export const needsAttention = ({
  state,
  reason,
}: Pick<CrawlDetails, "reason"> & { state: string | null }) =>
  state === "failed" || (state === "finished" && (!!movedTo(reason) || needsBrowser(reason)));

export function CrawlBadge({ state, reason }: { state: string | null; reason: string | null }) {
  if (!state) return null;
  const isOdd = state === "finished" && needsAttention({ state, reason });
  return (
    <Badge tone={isOdd ? "warning" : TONES[state]} title={reason ?? undefined}>
      {isOdd ? (movedTo(reason) ? "moved" : "only script") : state}
    </Badge>
  );
}

/** Crawls, latest first, with the figures that the server pushes laid over them. */
export function useCrawls(params: Params<"getCrawlDetails">): Answer<CrawlDetails[]> {
  const answer = useCall("getCrawlDetails", params, { live: true });
  const pushed = progress.use().crawls;
  const fresh = (crawl: CrawlDetails) => (isActive(crawl) && pushed.get(crawl.id)) || crawl;
  return { ...answer, data: answer.data?.map(fresh).reverse() };
}

/** The IN entities that were never crawled, which sort before all others by their crawl's state. */
export async function uncrawled(limit = Infinity, signal?: AbortSignal): Promise<Entity[]> {
  const found: Entity[] = [];
  for (let size = 100; found.length < limit; size *= 4) {
    const params = {
      status: "IN",
      sort: "crawl_state",
      offset: found.length,
      limit: Math.min(size, limit - found.length),
    };
    const batch = (await call("getWebEntities", params, signal)).filter((one) => !one.crawl_state);
    for (const entity of batch) found.push(entity);
    if (batch.length < params.limit) break;
  }
  return found;
}
