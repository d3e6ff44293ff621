import { change } from "../../api";
import type { CrawlDetails } from "../../api/generated";
import { ConfirmButton, dateTime } from "../../kit";

export function DiscardButton({ crawl }: { crawl: CrawlDetails }) {
  const { id, name, wave, created_at } = crawl;
  if (!crawl.can_discard) return null;
  return (
    <div>
      <ConfirmButton
        button={{ small: true, writes: true, icon: "trash", children: "Discard…" }}
        title={`Discard this crawl of ${name}?`}
        verb="Discard for good"
        onConfirm={() => change("discardCrawl", { id }, "Crawl discarded.")}
      >
        What the crawl of {dateTime(created_at)} saw is removed
        {wave && `, from the wave “${wave}” too`}. Each page then shows the newest state that
        remains. Pages and untouched DISCOVERED web entities that only it made known go too. This
        cannot be undone.
      </ConfirmButton>
    </div>
  );
}
