import type { CrawlDetails } from "../../api/generated";
import { Button, attempt, call, counted, refresh, useRoute } from "../../kit";

export function Steering({ active }: { active: CrawlDetails[] }) {
  const { corpus } = useRoute();
  const paused = active.filter(({ state }) => state === "paused");
  const speed = active.reduce(
    (sum, crawl) => sum + (crawl.state === "running" ? crawl.pages_per_second : 0),
    0,
  );
  const toAll = async (method: "pauseCrawl" | "resumeCrawl" | "cancelCrawl") => {
    // The waiting ones first, or each would start as a running one stops.
    for (const { id } of active) await attempt(() => call(method, { id }, undefined, corpus));
    refresh();
  };
  return (
    <>
      <span class="muted">{counted(speed, "page")} a second</span>
      {paused.length === active.length ? (
        <Button writes icon="play" onClick={() => toAll("resumeCrawl")}>
          Resume all
        </Button>
      ) : (
        <Button writes icon="pause" onClick={() => toAll("pauseCrawl")}>
          Pause all
        </Button>
      )}
      <Button writes onClick={() => toAll("cancelCrawl")}>
        Cancel all
      </Button>
    </>
  );
}
