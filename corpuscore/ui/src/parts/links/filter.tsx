// The one switch between all links and those in the text. It is kept in the address.
import { refresh, useCall } from "../../api";
import { Button, Notice, SearchBox, Segmented, counted } from "../../kit";
import { useParam } from "../../state";

const useChoice = () => useParam<"all" | "text">("links", "all");

/** The switch, as the API's parameter. */
export const usePlace = () => (useChoice()[0] === "text" ? "content" : undefined);

/** The API's filter of links, for a view. In the present, it never waits for pages to be cleaned. */
export function linkFilter(place?: string, matching?: string, wave?: string) {
  return { place, matching, wave, partial: (place || matching) && !wave ? true : undefined };
}

export const useLinkFilter = () => linkFilter(usePlace());

/** The search that citing pages must match, as the API's parameter. */
export const useMatching = () => useParam("matching")[0].trim() || undefined;

export function MatchingBox() {
  const [text, setText] = useParam("matching");
  return <SearchBox label="From pages that match" value={text} onChange={setText} />;
}

export function LinkSwitch() {
  const [choice, choose] = useChoice();
  return (
    <Segmented
      label="Which links count"
      value={choice}
      onChange={choose}
      options={[
        ["all", "All links"],
        ["text", "Links in the text"],
      ]}
    />
  );
}

/** How many pages a `partial` answer leaves out. `live` is for views that follow the crawls. */
export const usePending = (partial?: boolean, live?: boolean) =>
  useCall("getTextStatus", partial ? {} : null, { live }).data?.pending ?? 0;

export function PendingNotice({ pages }: { pages: number }) {
  if (!pages) return null;
  return (
    <Notice
      tone="warning"
      action={
        <Button small icon="redo" onClick={refresh}>
          Read again
        </Button>
      }
    >
      <span role="status">
        {counted(pages, "page")} still to be cleaned. Their links may be missing here.
      </span>
    </Notice>
  );
}
