import { useEffect } from "preact/hooks";

import type { Page } from "../../api/generated";
import { Dialog, Loaded, WebLink, call, dateTime, href, queryString, request } from "../../kit";
import { useCall, useLoad } from "../../kit";

export function PageDialog({
  page: { url, title, fetched_at, crawled },
  onClose,
}: {
  page: Page;
  onClose(): void;
}) {
  const explanation = useCall("explainPage", { url });
  const isArchived = useCall("getCrawlSettings", {}).data?.archive_date;
  const capture = useCall("getCapture", isArchived && crawled ? { url } : null).data;
  return (
    <Dialog wide title={title ?? "A page"} onClose={onClose}>
      <p>
        <WebLink url={url} />
      </p>
      <Loaded answer={explanation}>
        {({ reason }) => (
          <p>
            {reason} <span class="muted">{dateTime(fetched_at)}</span>
          </p>
        )}
      </Loaded>
      {capture?.archived_url && (
        <p>
          <WebLink url={capture.archived_url}>
            As archived on {dateTime(capture.captured_at)}
          </WebLink>
        </p>
      )}
      {crawled && <Screenshot url={url} />}
      {crawled && (
        <footer>
          <a class="button" href={href("text", { url })}>
            Read its text
          </a>
        </footer>
      )}
    </Dialog>
  );
}

function Screenshot({ url }: { url: string }) {
  const source = useLoad(url, async (signal) => {
    const [owner] = await call("findWebEntities", { urls: [url] }, signal);
    const taken = owner ? await call("getScreenshots", { lru: owner.lru }, signal) : [];
    if (!taken.some((screenshot) => screenshot.url === url)) return undefined;
    return URL.createObjectURL(
      await (await request(`screenshot${queryString({ url })}`, { signal })).blob(),
    );
  }).data;
  useEffect(() => () => source && URL.revokeObjectURL(source), [source]);
  return source ? (
    <img class="screenshot" src={source} alt="The page as it was when crawled" />
  ) : null;
}
