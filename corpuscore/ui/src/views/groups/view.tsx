import "./groups.css";

import { download, useCall } from "../../api";
import { Button, Checkbox, Empty, Loaded, Page, Select, Tabs } from "../../kit";
import { useStatusFilter } from "../../parts/filters/statusFilter";
import { CatchUp, useFirst } from "../../parts/filters/steady";
import {
  LinkSwitch,
  MatchingBox,
  PendingNotice,
  linkFilter,
  useMatching,
  usePending,
  usePlace,
} from "../../parts/links/filter";
import { PastNotice, WaveSelect, useWave } from "../../parts/time/waves";
import { href, setQuery, useParam } from "../../state";
import { Cited, CoCited, MAX_ROWS } from "./Cited";
import { HeatMap } from "./HeatMap";

export function Groups() {
  const [table, setTable] = useParam<"links" | "cited" | "co-cited">("tab", "links");
  const [status, checkboxes] = useStatusFilter(["IN", "UNDECIDED", "DISCOVERED"]);
  const [outside, setOutside] = useParam("cited");
  const [count, setCount] = useParam("count");
  const filter = { status, ...linkFilter(usePlace(), useMatching(), useWave()) };
  const pending = usePending(filter.partial);
  const tags = useCall("getTags", {});
  const categories = Object.keys(tags.data ?? {});
  const [category] = useParam("category", useFirst(categories));
  const [group, setGroup] = useParam("group");
  const cited = { limit: MAX_ROWS, cited_status: outside || undefined };
  const weighted = count === "hyperlinks";
  const own = {
    links: { category, weighted },
    cited: { category, group, ...cited },
    "co-cited": cited,
  };
  const partial = pending > 0 || undefined;
  const save = () =>
    download("export/groups.csv", {
      table,
      ...filter,
      status: `${status}`,
      partial,
      ...own[table],
    });
  const isEmpty = !status.length || (table !== "co-cited" && !category);
  return (
    <Page
      title="Groups"
      lead="See how the sites that share a tag link, and whom they cite."
      actions={<div class="row wide-gaps">{checkboxes}</div>}
    >
      <Tabs
        label="What to compare"
        value={table}
        onChange={setTable}
        options={[
          ["links", "Links between groups"],
          ["cited", "Whom they cite"],
          ["co-cited", "Cited together"],
        ]}
      />
      <div class="row">
        {table !== "co-cited" && category && (
          <Select<string>
            hideLabel
            label="Tag category"
            value={category}
            onChange={(category) => setQuery({ category, group: null })}
            options={categories.map((name) => [name, `By ${name}`] as const)}
          />
        )}
        {table === "links" ? (
          <Checkbox
            label="Weigh links by their hyperlinks"
            value={weighted}
            onChange={(isOn) => setCount(isOn ? "hyperlinks" : "")}
          />
        ) : (
          <Select<string>
            hideLabel
            label="Cited sites"
            value={outside}
            onChange={setOutside}
            options={[
              ["", "Any cited site"],
              ["IN", "Cited sites that are IN"],
              ["UNDECIDED,OUT,DISCOVERED", "Cited sites that are not IN"],
            ]}
          />
        )}
        <LinkSwitch />
        <MatchingBox />
        <WaveSelect hideLabel />
        <Button icon="download" label="Download as CSV" disabled={isEmpty} onClick={save}>
          CSV
        </Button>
        <CatchUp what="links" />
      </div>
      <PendingNotice pages={pending} />
      <PastNotice />
      <Loaded answer={tags}>
        {() =>
          !status.length ? (
            <Empty title="No status is ticked" />
          ) : isEmpty ? (
            <Empty
              icon="tag"
              title="No groups yet"
              action={
                <a class="button" href={href("network")}>
                  Open the network
                </a>
              }
            >
              A group is the web entities that share a tag. Tag some under Entities, or make tags of
              the network’s communities.
            </Empty>
          ) : table === "cited" ? (
            <Cited
              filter={filter}
              category={category}
              citedStatus={cited.cited_status}
              group={group || undefined}
              onGroup={setGroup}
            />
          ) : table === "co-cited" ? (
            <CoCited filter={filter} citedStatus={cited.cited_status} />
          ) : (
            <HeatMap filter={filter} category={category} weighted={weighted} />
          )
        }
      </Loaded>
    </Page>
  );
}
