import { useState } from "preact/hooks";

import { call, download, useCall, useLoad } from "../../api";
import { Button, Card, Checkbox, Notice, Page, STATUSES, Select, entityCount } from "../../kit";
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
import { setQuery, useParam, useRoute, type Query } from "../../state";

const TABLE = { csv: "CSV", jsonl: "JSON Lines", parquet: "Parquet" };
const EXPORTS: { what: string; title: string; about: string; formats: Record<string, string> }[] = [
  {
    what: "network",
    title: "Network",
    about: "Web entities and their links, for Gephi, igraph or NetworkX, or drawn for a paper.",
    formats: { gexf: "GEXF", graphml: "GraphML", csv: "CSV", svg: "SVG" },
  },
  {
    what: "measures",
    title: "Measures",
    about: "Each web entity’s centralities and community, within this network.",
    formats: TABLE,
  },
  {
    what: "appendix",
    title: "Appendix for readers",
    about: "The network, its measures and the methods record, in one file that needs no server.",
    formats: { html: "HTML" },
  },
  {
    what: "waves",
    title: "Waves",
    about: "The networks of all waves, for Gephi’s timeline.",
    formats: { gexf: "Dynamic GEXF" },
  },
  {
    what: "entities",
    title: "Web entities",
    about: "With statuses, tags and counts. Code it in a spreadsheet, then import it again.",
    formats: TABLE,
  },
  {
    what: "pages",
    title: "Pages",
    about: "Every known page, with its title and how its fetch went.",
    formats: TABLE,
  },
  {
    what: "links",
    title: "Hyperlinks",
    about: "Every link from one page to another.",
    formats: TABLE,
  },
  {
    what: "text",
    title: "Text",
    about: "The clean text of each page, without menus and adverts.",
    formats: { jsonl: "JSON Lines", zip: "Text files", vert: "Vertical" },
  },
  {
    what: "crawls",
    title: "Crawls",
    about: "When each site was crawled, and why the crawl ended.",
    formats: TABLE,
  },
  {
    what: "warc",
    title: "Web archive",
    about: "The pages as they were fetched.",
    formats: { "warc.gz": "WARC" },
  },
  {
    what: "methods",
    title: "Methods record",
    about: "How the corpus was made, for the methods section of a paper.",
    formats: { md: "Markdown", json: "JSON" },
  },
];

const WITH_LINKS = ["network", "measures", "appendix", "waves", "entities", "links", "methods"];
const MAX_DRAWN = 10_000;
const TOO_MANY = "With so many web entities, the files have no measures, and the SVG only a part.";
/** These choose web entities by status and tag alone. */
const NEVER_NARROWED = ["waves", "text", "methods"];

export function Exports() {
  const [status, checkboxes] = useStatusFilter(STATUSES);
  const [tag, setTag] = useParam("tag");
  const [wave, hasWaves] = [useWave(), useBegunWaves().length > 0];
  const offered = EXPORTS.filter(({ what }) => what !== "waves" || (hasWaves && !wave));
  const links = linkFilter(usePlace(), useMatching(), wave);
  const pending = usePending(links.partial, true);

  // The Network view passes on the rest of what it shows.
  const { query } = useRoute();
  const [cited, setCited] = useParam("cited", "0");
  const part = {
    min_cited_by_in: (status.includes("DISCOVERED") && Number(cited)) || undefined,
    limit: Number(query.get("limit")) || undefined,
    around: query.get("around") || undefined,
  };
  const isNarrowed = Object.values(part).some(Boolean);
  const [colour, size, about] = ["colour", "size", "about"].map((name) => query.get(name));
  const weighted = query.get("weighted") === "true" || undefined;
  const [category, setCategory] = useParam("groups");
  const [[notes, setNotes], [text, setText]] = [useState(false), useState(false)];
  const categories = Object.keys(useCall("getTags", {}).data ?? {});

  const chosen = { status, tags: tagQuery(tag) };
  const count = useLoad(
    [chosen, part, links],
    async (signal) => {
      if (!status.length) return 0;
      const { min_cited_by_in, limit = Infinity, around } = part;
      if (around) {
        const asked = { ...chosen, ...part, ...links, betweenness: false };
        return (await call("getNetworkMeasures", asked, signal)).nodes.length;
      }
      const countOf = (more: object) => call("countWebEntities", { ...chosen, ...more }, signal);
      const discovered = { status: "DISCOVERED" };
      const leftOut = min_cited_by_in
        ? (await countOf(discovered)) -
          (await countOf({ ...discovered, ...links, min_cited_by_in }))
        : 0;
      return Math.min(limit, (await countOf({})) - leftOut);
    },
    { live: true },
  ).data;

  const filterOf = (what: string): Query => {
    const narrows = isNarrowed && !NEVER_NARROWED.includes(what);
    // A file says that it is partial, so it is asked for as such only when pages are pending.
    const partial = (pending > 0 && what !== "waves") || undefined;
    return {
      wave,
      status: status.length < STATUSES.length ? status.join(",") : undefined,
      tag: tagParameter(tag),
      matching: what === "text" ? links.matching : undefined,
      ...(narrows && part),
      ...((narrows || WITH_LINKS.includes(what)) && { ...links, partial }),
    };
  };
  const look = { colour, size, about, weighted };
  const optionsOf = (what: string, format: string): Query | undefined =>
    ({
      network: format === "csv" ? {} : { ...look, measures: colour && "true" },
      measures: { weighted },
      appendix: { ...look, category, notes, text },
    })[what];
  const limitsOf = (what: string) =>
    [
      filterOf(what).place && "Counts links in the text only.",
      filterOf(what).matching && `Reads only pages that match “${links.matching}”.`,
      isNarrowed && NEVER_NARROWED.includes(what) && "Follows only the statuses and the tag.",
      what === "network" && !colour && (count ?? 0) > MAX_DRAWN && TOO_MANY,
      optionsOf(what, "")?.weighted && "Measures are weighted.",
      optionsOf(what, "")?.colour && "Coloured and sized as in the Network view.",
    ]
      .filter(Boolean)
      .join(" ");
  const appendixOptions = (
    <div class="row wide-gaps" style={{ marginTop: "6px" }}>
      <Checkbox label="With notes" value={notes} onChange={setNotes} />
      <Checkbox label="With the pages’ text" value={text} onChange={setText} />
      {categories.length > 0 && (
        <Select<string>
          hideLabel
          label="Groups in the appendix"
          value={category}
          onChange={setCategory}
          options={[
            ["", "No table of groups"],
            ...categories.map((name) => [name, `With links between groups: ${name}`] as const),
          ]}
        />
      )}
    </div>
  );
  return (
    <Page title="Exports" lead="Take your corpus to other tools, or keep it safe.">
      <PastNotice />
      <PendingNotice pages={pending} />
      <Card>
        <div class="row wide-gaps">
          <strong>Include</strong>
          {checkboxes}
          {status.includes("DISCOVERED") && <IfCitedBy value={cited} onChange={setCited} />}
          <TagFilter hideLabel value={tag} onChange={setTag} />
          <span class="muted push" role="status">
            {count !== undefined && entityCount(count)}
          </span>
        </div>
        {(part.around || part.limit) && (
          <Notice
            action={
              <Button small onClick={() => setQuery({ around: null, limit: null })}>
                Export them all
              </Button>
            }
          >
            Only the {part.around ? "neighbourhood" : "web entities"} that the Network view showed.
          </Notice>
        )}
        <div class="row">
          <LinkSwitch />
          <MatchingBox />
          <WaveSelect hideLabel />
        </div>
        <ul class="lines roomy">
          {offered.map(({ what, title, about, formats }) => (
            <li key={what}>
              <div class="grow">
                <h2>{title}</h2>
                <span class="muted">{about}</span> <span>{limitsOf(what)}</span>
                {what === "appendix" && appendixOptions}
              </div>
              {Object.entries(formats).map(([format, name]) => (
                <Button
                  key={format}
                  small
                  icon="download"
                  label={`${title} as ${name}`}
                  disabled={!status.length}
                  onClick={() =>
                    download(`export/${what}.${format}`, {
                      ...filterOf(what),
                      ...optionsOf(what, format),
                    })
                  }
                >
                  {name}
                </Button>
              ))}
            </li>
          ))}
        </ul>
      </Card>
      <Card
        title="Backup"
        lead="The whole corpus in one file, with its pages and history. Restore it from the list of corpora, on this server or another."
        actions={
          <Button icon="download" onClick={() => download("backup")}>
            Download a backup
          </Button>
        }
      />
    </Page>
  );
}
