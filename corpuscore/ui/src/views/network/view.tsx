import "./network.css";

import { useRef } from "preact/hooks";

import { call, crawlTick, useLoad } from "../../api";
import { Button, Empty, Loaded, Notice, Page, Segmented, Select, number } from "../../kit";
import { IfCitedBy, useStatusFilter } from "../../parts/filters/statusFilter";
import { TagFilter, tagParameter, tagQuery } from "../../parts/filters/TagFilter";
import {
  LinkSwitch,
  MatchingBox,
  PendingNotice,
  linkFilter,
  useMatching,
  usePending,
  usePlace,
} from "../../parts/links/filter";
import { PastNotice, WaveSelect, useBegunWaves, useWave } from "../../parts/time/waves";
import { href, setQuery, useParam } from "../../state";
import { withChanges, type ShownNetwork } from "./changes";
import { useLook } from "./colourControls";
import { Explorer } from "./Explorer";

const MAX_NODES = 10_000;

export function NetworkPage() {
  const [status, checkboxes] = useStatusFilter(["IN", "UNDECIDED"]);
  const [least, setLeast] = useParam("cited", "2");
  const [tag, setTag] = useParam("tag");
  const [around] = useParam("around");
  const wave = useWave();
  const [against, setAgainst] = useParam("against");
  const others = useBegunWaves().filter(({ name }) => name !== wave);
  const matching = useMatching();
  const place = usePlace();
  // Waves are compared by all their links.
  const isComparing = Boolean(wave && against);
  const links = isComparing ? linkFilter() : linkFilter(place, matching, wave);
  const filter = {
    status,
    tags: tagQuery(tag),
    min_cited_by_in: Number(least) || 0,
    limit: MAX_NODES,
  };
  const [show, setShow] = useParam<"picture" | "table">("show", "picture");
  const look = useLook();
  const { weighted } = look;
  const pending = usePending(links.partial);

  // Not live: a picture that is laid out again every few seconds cannot be read.
  const [tick, tickWhenRead] = [crawlTick.use(), useRef(0)];
  const network = useLoad<ShownNetwork>(
    [filter, links, around, wave, against, weighted],
    async (signal) => {
      tickWhenRead.current = crawlTick.value;
      if (!status.length) return { nodes: [], edges: [] };
      const read = (wave?: string) =>
        around
          ? call("WebEntity.getNeighbourhood", { lru: around, status, ...links, wave }, signal)
          : call("getNetwork", { ...filter, ...links, wave }, signal);
      if (!wave || !against) {
        const asked = { ...(around ? { status, around } : filter), ...links, weighted };
        const [found, measures] = await Promise.all([
          read(wave),
          call("getNetworkMeasures", { ...asked, betweenness: false }, signal),
        ]);
        return { ...found, measured: { ...measures, filter: asked } };
      }
      const [old, fresh, compared] = await Promise.all([
        read(against),
        read(wave),
        call("compareWaves", { before: against, after: wave, status }, signal),
      ]);
      return withChanges([against, wave], [old, fresh], compared);
    },
    { time: JSON.stringify([wave, against, links]) },
  );

  const isCut = !around && (network.data?.nodes.length ?? 0) >= MAX_NODES;
  const cited = (!around && status.includes("DISCOVERED") && filter.min_cited_by_in) || undefined;
  const shown = {
    status: status.join(",") || "none",
    around,
    limit: isCut ? MAX_NODES : undefined,
    wave,
    matching: links.matching,
  };
  const exported = {
    ...shown,
    tag: around ? undefined : tagParameter(tag),
    min_cited_by_in: cited,
    place: links.place,
    // A file says that it is partial, so it is asked for as such only when pages are pending.
    partial: pending > 0 || undefined,
  };

  const filters = (
    <div class="row wide-gaps">
      {checkboxes}
      {status.includes("DISCOVERED") && !around && <IfCitedBy value={least} onChange={setLeast} />}
      {around ? (
        <Button onClick={() => setQuery({ around: null })}>Show the whole network</Button>
      ) : (
        <TagFilter hideLabel value={tag} onChange={setTag} />
      )}
      {!isComparing && (
        <a
          class="button"
          href={href("exports", {
            ...shown,
            tag: around ? undefined : tag,
            cited,
            ...look,
            weighted: weighted || undefined,
          })}
        >
          Export
        </a>
      )}
      {tick !== tickWhenRead.current && (
        <Button icon="redo" onClick={network.reload}>
          Take in new links
        </Button>
      )}
    </div>
  );
  return (
    <Page fill title={around ? "Neighbourhood" : "Network"} actions={filters}>
      <div class="row">
        {isComparing ? (
          <span class="muted">Waves are compared by all their links.</span>
        ) : (
          <>
            <LinkSwitch />
            <MatchingBox />
          </>
        )}
        <WaveSelect hideLabel />
        {!isComparing && (
          <div class="push">
            <Segmented
              label="How the network is shown"
              value={show}
              onChange={setShow}
              options={[
                ["picture", "Picture"],
                ["table", "Measures"],
              ]}
            />
          </div>
        )}
      </div>
      <PendingNotice pages={pending} />
      <PastNotice>
        {others.length > 0 && (
          <Select<string>
            hideLabel
            label="Compare with"
            value={against}
            onChange={setAgainst}
            options={[
              ["", "No comparison"],
              ...others.map(({ name }) => [name, `Changes from ${name}`] as const),
            ]}
          />
        )}
      </PastNotice>
      {isCut && (
        <Notice tone="warning">
          Only {number(MAX_NODES)} web entities are drawn and measured: those that are IN, then the
          most cited. Exports can hold them all.
        </Notice>
      )}
      <Loaded answer={network}>
        {(data) =>
          data.nodes.length ? (
            <Explorer
              network={data}
              isTable={show === "table" && !isComparing}
              exported={exported}
              place={links.place}
              matching={links.matching}
            />
          ) : (
            <Empty
              icon="network"
              title="Nothing to draw"
              action={
                <a class="button" href={href("add")}>
                  Add sites
                </a>
              }
            >
              No web entity passes these filters. The network grows as you add and crawl sites.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}
