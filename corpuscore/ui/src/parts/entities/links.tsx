// From a link between two web entities down to the hyperlinks between their pages.
import { useState } from "preact/hooks";

import { call, useCall, useLoad } from "../../api";
import type { Link, PageLink } from "../../api/generated";
import { Button, Dialog, Icon, Loaded, WebLink, counted, number, shortUrl } from "../../kit";
import { HyperlinkItem, Sentence, placeShares } from "../links/context";
import { linkFilter, usePlace } from "../links/filter";
import { versionsHref } from "../time/Versions";

export type Edge = Pick<Link, "source" | "target" | "source_name" | "target_name" | "weight"> & {
  /** The wave in which it has that weight. */
  wave?: string;
  /** Its two weights, where two waves are compared. */
  change?: string;
  /** The search that its pages match. */
  matching?: string;
  /** Whether its weight counts all links, whatever the switch says. */
  isUnfiltered?: boolean;
};

const FIRST_LIMIT = 50;
const PANEL_LIMIT = 3;

/** The first hyperlinks of an edge, with their sentences: those in the text, then any others. */
function useHyperlinks(edge: Edge, limit: number) {
  const { source, target, matching, wave } = edge;
  const chosen = usePlace();
  const place = edge.isUnfiltered ? undefined : chosen;
  const read = (place: string | undefined, signal: AbortSignal) =>
    call("getPageLinks", { source, target, limit, ...linkFilter(place, matching, wave) }, signal);
  const load = async (signal: AbortSignal) => {
    const first = await read("content", signal);
    const others = place || first.length === limit ? [] : await read(undefined, signal);
    const distinct = new Map([...first, ...others].map((link) => [keyOf(link), link]));
    return [...distinct.values()].slice(0, limit);
  };
  return [
    useLoad([source, target, matching, wave, place, limit], load, { once: true }),
    place,
  ] as const;
}

const keyOf = ({ source, target }: PageLink) => `${source} ${target}`;

/** The hyperlinks behind one link between web entities. */
export function HyperlinksDialog({ edge, onClose }: { edge: Edge; onClose(): void }) {
  const { source, target, matching, wave } = edge;
  const [limit, setLimit] = useState(FIRST_LIMIT);
  const [links, place] = useHyperlinks(edge, limit);
  const everywhere = { source, target, context: false, ...linkFilter(undefined, matching, wave) };
  const all = useCall("getPageLinks", everywhere, { once: true }).data;
  return (
    <Dialog wide title={`${edge.source_name} → ${edge.target_name}`} onClose={onClose}>
      {all && (
        <p class="muted">
          {counted(all.length, "hyperlink")}
          {matching && ` from pages that match “${matching}”`}
          {wave && ` in the wave “${wave}”`}: {placeShares(all)}.{" "}
          {place && "Only those in the text are counted and listed."}
        </p>
      )}
      <Loaded answer={links}>
        {(rows) => (
          <>
            <ul class="link-contexts" aria-label="Hyperlinks" tabIndex={0}>
              {rows.map((link) => (
                <HyperlinkItem
                  key={keyOf(link)}
                  link={link}
                  action={<a href={versionsHref(link.source, wave)}>Versions</a>}
                >
                  <WebLink url={link.source} /> → <WebLink url={link.target} />
                </HyperlinkItem>
              ))}
            </ul>
            {rows.length === limit && edge.weight > limit && (
              <Button onClick={() => setLimit(limit * 4)}>Show more</Button>
            )}
          </>
        )}
      </Loaded>
    </Dialog>
  );
}

/** Links for a side panel, each of which unfolds into the pages that make it. */
export function LinkList(props: { links: Edge[]; end: "source" | "target"; openFirst?: boolean }) {
  const [open, setOpen] = useState(props.openFirst ? 0 : -1);
  return (
    <ul class="link-list">
      {props.links.map((link, index) => (
        <li key={link[props.end]}>
          <button
            aria-expanded={index === open}
            onClick={() => setOpen(index === open ? -1 : index)}
          >
            <Icon name={index === open ? "down" : "right"} />
            <span class="clip grow">{link[`${props.end}_name`]}</span>
            <small>{link.change ?? counted(link.weight, "link")}</small>
          </button>
          {index === open && <CitingPages edge={link} />}
        </li>
      ))}
    </ul>
  );
}

function CitingPages({ edge }: { edge: Edge }) {
  const [isOpen, setOpen] = useState(false);
  const [links] = useHyperlinks(edge, PANEL_LIMIT);
  const oneAPage = links.data?.filter(
    (link, at, all) => all.findIndex(({ source }) => source === link.source) === at,
  );
  return (
    <div class="citing-pages">
      {links.error?.message}
      {oneAPage?.map((link) => (
        <div key={keyOf(link)} title={`Links to ${shortUrl(link.target)}`}>
          <div class="clip">
            <WebLink url={link.source} />
          </div>
          {link.place === "content" && <Sentence {...link} />}
        </div>
      ))}
      <button onClick={() => setOpen(true)}>
        {edge.weight > 1 ? `See all ${number(edge.weight)} hyperlinks` : "See the hyperlink"}
      </button>
      {isOpen && <HyperlinksDialog edge={edge} onClose={() => setOpen(false)} />}
    </div>
  );
}
