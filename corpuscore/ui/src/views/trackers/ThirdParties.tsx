import { useState } from "preact/hooks";

import type { TrackingComparison } from "../../api/generated";
import { Bar, Card, Checkbox, Empty, Table, number, pValue, percent } from "../../kit";
import { CsvButton } from "../../parts/studies/CsvButton";

export function Preferences({ comparison }: { comparison: TrackingComparison }) {
  const [showsAll, setShowsAll] = useState(false);
  const rows = comparison.preferences.filter((row) => showsAll || row.significant);
  return (
    <Card
      title="Which third parties prefer which topics"
      lead="The sites on whose section a third party was found, against what its presence on their other sections would lead one to expect."
      actions={
        <>
          <Checkbox label="Also what may be chance" value={showsAll} onChange={setShowsAll} />
          <CsvButton
            table="preferences"
            only={{ method: comparison.method, significant: !showsAll }}
          />
        </>
      }
    >
      {rows.length ? (
        <Table
          label="Preferences"
          rows={rows}
          maxRows={10}
          columns={[
            { title: "Third party", width: "1.5fr", cell: (row) => row.third_party },
            { title: "Owner", minTableWidth: 950, cell: (row) => row.owner },
            { title: "Category", minTableWidth: 800, cell: (row) => row.category },
            { title: "Topic", width: "1.5fr", cell: (row) => row.topic },
            {
              title: "Share of sites, found and expected",
              header: "",
              minTableWidth: 600,
              cell: (row) => (
                <span class="trackers-share" aria-hidden="true">
                  <Bar share={row.sites / row.topic_sites} />
                  <i style={{ left: `${(row.expected / row.topic_sites) * 100}%` }} />
                </span>
              ),
            },
            {
              title: "Sites",
              width: 116,
              numeric: true,
              cell: (row) => `${row.sites} of ${row.topic_sites}`,
            },
            { title: "Expected", width: 90, numeric: true, cell: (row) => number(row.expected) },
            {
              title: "Adjusted p",
              width: 100,
              numeric: true,
              cell: (row) => pValue(row.p_adjusted),
            },
          ]}
        />
      ) : (
        <Empty title="No third party was found to prefer a topic" />
      )}
    </Card>
  );
}

export function Pairs({ comparison }: { comparison: TrackingComparison }) {
  return (
    <Card
      title="Which sit on the same pages"
      lead="Pairs that share half their pages or more, on two sites at least. More pages than expected means that they go together within a site too."
      actions={<CsvButton table="pairs" only={{ method: comparison.method }} />}
    >
      {comparison.pairs.length ? (
        <Table
          label="Pairs"
          rows={comparison.pairs}
          maxRows={10}
          columns={[
            { title: "One", cell: (row) => row.first },
            { title: "The other", cell: (row) => row.second },
            {
              title: "Overlap as a bar",
              header: "",
              minTableWidth: 600,
              cell: (row) => <Bar share={row.overlap} />,
            },
            { title: "Overlap", width: 90, numeric: true, cell: (row) => percent(row.overlap) },
            { title: "Sites", width: 70, numeric: true, cell: (row) => number(row.sites) },
            { title: "Pages", width: 70, numeric: true, cell: (row) => number(row.pages) },
            { title: "Expected", width: 90, numeric: true, cell: (row) => number(row.expected) },
          ]}
        />
      ) : (
        <Empty title="No two third parties share that many pages" />
      )}
    </Card>
  );
}
