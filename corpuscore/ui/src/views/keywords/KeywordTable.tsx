import { useCall } from "../../api";
import type { Keyword, KeywordSides, SideSize } from "../../api/generated";
import {
  Bar,
  Empty,
  Loaded,
  Table,
  counted,
  entityCount,
  number,
  pValue,
  percent,
  type Column,
} from "../../kit";
import { tagQuery } from "../../parts/filters/TagFilter";
import { TableDownload } from "../../parts/text/TableDownload";
import { asQuery, useTerms } from "./terms";

const sizeOf = ({ entities, words }: SideSize) =>
  `${entityCount(entities)} and ${counted(words, "word")}`;

export function KeywordTable({ group, other }: { group: string; other: string }) {
  const { filter, asked, concordance } = useTerms();
  const sides = {
    group: { tags: tagQuery(group) },
    against: other ? { tags: tagQuery(other) } : undefined,
  };
  const question = { ...asked, ...sides };
  const keywords = useCall("getKeywords", question);
  const about = useCall("getKeywordSides", { ...filter, ...sides });
  const term: Column<Keyword> = {
    title: "Term",
    width: "2fr",
    cell: ({ term }) => (
      <a class="entity-link" dir="auto" href={concordance(asQuery(term), group)}>
        {term}
      </a>
    ),
  };
  return (
    <Loaded answer={keywords}>
      {(found) => (
        <>
          <div class="row">
            <span class="muted grow" role="status">
              {about.data &&
                `${sizeOf(about.data.group)}, against ${sizeOf(about.data.against)}. ${about.data.measure}. ${about.data.treatment}`}
            </span>
            <TableDownload file="keywords.csv" asked={question} disabled={!found.length} />
          </div>
          {found.length ? (
            <Table
              label="Keywords"
              rows={found}
              rowHeight={32}
              resetOn={question}
              columns={[term, ...measures(about.data)]}
            />
          ) : (
            <Empty icon="quote" title="No keywords">
              No term is used by two of the group’s web entities, and more than by the others.
            </Empty>
          )}
        </>
      )}
    </Loaded>
  );
}

function measures(sides?: KeywordSides): Column<Keyword>[] {
  const numeric = { numeric: true, width: 104 };
  const spread = (users: number, side?: SideSize) =>
    number(users) + (side ? ` of ${number(side.entities)}` : "");
  return [
    {
      ...numeric,
      title: "Effect",
      width: 130,
      hint: "Rank-biserial correlation: 1 if each site of the group uses it at a higher rate than each of the others.",
      cell: ({ effect_size }) => (
        <div class="row">
          {effect_size.toFixed(2)}
          <Bar share={effect_size} />
        </div>
      ),
    },
    {
      ...numeric,
      title: "p",
      width: 84,
      hint: "Two-sided, and not corrected for the number of terms tested.",
      cell: ({ p_value }) => pValue(p_value),
    },
    { ...numeric, title: "Count", width: 84, cell: (row) => number(row.frequency) },
    { ...numeric, title: "Entities", cell: (row) => spread(row.entities, sides?.group) },
    {
      ...numeric,
      title: "Top site",
      hint: "The share of the count that comes from the one web entity that uses it most.",
      minTableWidth: 860,
      cell: (row) => percent(row.top_share),
    },
    {
      ...numeric,
      title: "Per million",
      minTableWidth: 1000,
      cell: (row) => number(row.per_million),
    },
    {
      ...numeric,
      title: "Others, per million",
      width: 150,
      minTableWidth: 1000,
      cell: (row) => number(row.against_per_million),
    },
    {
      ...numeric,
      title: "Other entities",
      width: 124,
      cell: (row) => spread(row.against_entities, sides?.against),
    },
  ];
}
