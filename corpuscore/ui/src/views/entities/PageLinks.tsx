import { useState } from "preact/hooks";

import { useCall } from "../../api";
import { Button, Loaded, WebLink, counted } from "../../kit";
import { HyperlinkItem, placeShares } from "../../parts/links/context";

const FIRST_LIMIT = 100;

/** All the links of one page with their places, those of its text first. */
export function PageLinks({ url }: { url: string }) {
  const [limit, setLimit] = useState(FIRST_LIMIT);
  return (
    <Loaded answer={useCall("getLinksOfPage", { url }, { once: true })}>
      {(links) =>
        links.length ? (
          <>
            <p class="muted">
              {counted(links.length, "link")}: {placeShares(links)}.
            </p>
            <ul class="link-contexts" aria-label="Its links" tabIndex={0}>
              {links.slice(0, limit).map((link) => (
                <HyperlinkItem key={link.url} link={link}>
                  <WebLink url={link.url} />
                </HyperlinkItem>
              ))}
            </ul>
            {links.length > limit && <Button onClick={() => setLimit(limit * 5)}>Show more</Button>}
          </>
        ) : (
          <p class="muted">It has no links.</p>
        )
      }
    </Loaded>
  );
}
