import { download, useCall } from "../../api";
import type { Page } from "../../api/generated";
import { Button, Dialog, Loaded, WebLink, dateTime } from "../../kit";
import { versionsHref } from "../../parts/time/Versions";
import { href } from "../../state";
import { PageLinks } from "./PageLinks";
import { Screenshot } from "./Screenshot";

const DOCUMENTS: Record<string, string> = {
  "application/pdf": "PDF",
  "application/vnd.openxmlformats-officedocument.wordprocessingml.document": "docx",
  "application/vnd.openxmlformats-officedocument.presentationml.presentation": "pptx",
  "application/vnd.oasis.opendocument.text": "odt",
  "text/plain": "text",
};

/** The short name of a page's format, if it is a document. */
export const documentKind = (page: Page): string | undefined => DOCUMENTS[page.media_type ?? ""];

export function PageDialog({
  page,
  hasScreenshot,
  onClose,
}: {
  page: Page;
  hasScreenshot: boolean;
  onClose(): void;
}) {
  const { url, title, fetched_at, crawled } = page;
  const kind = documentKind(page);
  const explanation = useCall("explainPage", { url });
  const isArchived = useCall("getCrawlSettings", {}).data?.archive_date;
  const capture = useCall("getCapture", isArchived && crawled ? { url } : null).data;
  return (
    <Dialog wide title={title ?? (kind ? "A document" : "A page")} onClose={onClose}>
      <p>
        <WebLink url={url} />
      </p>
      <Loaded answer={explanation}>
        {({ reason }) => (
          <p>
            {reason} {fetched_at && <span class="muted">({dateTime(fetched_at)})</span>}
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
      {hasScreenshot && <Screenshot url={url} />}
      {crawled && <PageLinks url={url} />}
      <footer>
        <a class="button" href={versionsHref(url)}>
          Its versions
        </a>
        {crawled && kind && (
          <Button onClick={() => download("export/page", { url })}>Download the file</Button>
        )}
        {crawled && (
          <a class="button" href={href("text", { url })}>
            Read its text
          </a>
        )}
      </footer>
    </Dialog>
  );
}
