// From a number down to its links, and from each to its hyperlinks.
import { useState } from "preact/hooks";

import { useCall, type Params } from "../../api";
import type { Link } from "../../api/generated";
import { Dialog, EntityLink, Loaded, Table, counted, type Column } from "../../kit";
import { HyperlinksDialog } from "../../parts/entities/links";
import type { linkFilter } from "../../parts/links/filter";

export type Filter = ReturnType<typeof linkFilter> & { status: string[] };

interface Question {
  title: string;
  method: "getGroupEdges" | "getCitations";
  params: Params<Question["method"]> & Filter;
}

function Evidence(props: Question & { onClose(): void }) {
  const { wave, matching } = props.params;
  const [open, setOpen] = useState<Link>();
  const columns: Column<Link>[] = [
    { title: "From", cell: (l) => <EntityLink entity={l.source}>{l.source_name}</EntityLink> },
    { title: "To", cell: (l) => <EntityLink entity={l.target}>{l.target_name}</EntityLink> },
    {
      title: "Weight",
      width: 140,
      numeric: true,
      cell: (link) => (
        <button class="figure" onClick={() => setOpen(link)}>
          {counted(link.weight, "hyperlink")}
        </button>
      ),
    },
  ];
  return (
    <Dialog wide title={props.title} onClose={props.onClose}>
      <Loaded answer={useCall(props.method, props.params, { once: true })}>
        {(links) => (
          <>
            <p class="muted">
              {counted(links.length, "link")}, from{" "}
              {counted(new Set(links.map(({ source }) => source)).size, "site")}.
            </p>
            <Table label="Links" columns={columns} rows={links} maxRows={10} onOpen={setOpen} />
          </>
        )}
      </Loaded>
      {open && (
        <HyperlinksDialog edge={{ ...open, wave, matching }} onClose={() => setOpen(undefined)} />
      )}
    </Dialog>
  );
}

/** Gives the dialog to render, and a function that opens it. */
export function useEvidence() {
  const [question, ask] = useState<Question>();
  return [question && <Evidence {...question} onClose={() => ask(undefined)} />, ask] as const;
}
