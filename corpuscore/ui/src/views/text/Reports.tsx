import { useEffect } from "preact/hooks";

import type { PageToAnnotate } from "../../api/generated";
import { progress } from "../../api/progress";
import { Button, Card, Empty, Loaded, Stat, Table, WebLink, call, counted, href } from "../../kit";
import { languageName, number, percent, shortUrl, useCall, useLoad } from "../../kit";
import { annotatorName, openLeastSure } from "./Editor";
import { score, type Mode } from "./tags";

function Pages(props: { label: string; pages: PageToAnnotate[]; mode: Mode }) {
  return (
    <Table
      label={props.label}
      rows={props.pages}
      maxRows={8}
      columns={[
        {
          title: "Page",
          cell: ({ url, title }) => (
            <a href={href("text", { url, mode: props.mode })} dir="auto">
              {title ?? shortUrl(url)}
            </a>
          ),
        },
        { title: "Address", cell: ({ url }) => <WebLink url={url} /> },
        { title: "Annotated by", width: 180, cell: (page) => page.annotators.join(", ") },
        { title: "Doubt", width: 90, numeric: true, cell: (page) => score(page.doubt) },
      ]}
    />
  );
}

export function Overview({ mode }: { mode: Mode }) {
  const isCrawling = progress.use().current > 0;
  const status = useCall(
    "getTextStatus",
    {},
    { live: true, poll: ({ pending }) => pending > 0 && !isCrawling },
  );
  const text = status.data;
  const isBehind = Boolean(text?.pending) && !isCrawling;
  useEffect(() => {
    if (!isBehind) return;
    // A server that cleans only on demand starts now. The polling shows how it goes, or fails.
    const waiting = new AbortController();
    call("getTextStatus", { wait: true }, waiting.signal).then(status.reload, () => {});
    return () => waiting.abort();
  }, [isBehind]);
  const wanted = { mode, annotator: annotatorName().trim() || null, limit: 50 };
  // Read again when the work ends, and not as it goes: rows must not move under the pointer.
  const next = useLoad(text ? [wanted, !text.cleaned, isBehind || isCrawling] : null, (stop) =>
    call("getPagesToAnnotate", wanted, stop),
  );
  const done = useCall("getAnnotatedPages", { mode });
  if (!text) return <Loaded answer={status}>{() => null}</Loaded>;
  if (!text.cleaned && !text.pending && !text.failed.length)
    return (
      <Empty icon="text" title="No text yet">
        Crawl a web entity, or import pages, and their text is cleaned here.
      </Empty>
    );
  const languages = Object.keys(text.languages).map(languageName);
  return (
    <>
      <div class="stats">
        <Stat
          label="Pages cleaned"
          value={number(text.cleaned)}
          note={text.pending > 0 && `${number(text.pending)} waiting`}
        />
        <Stat label="Words" value={number(text.words)} note="of main content" />
        <Stat
          label="Languages"
          value={number(languages.length)}
          note={languages.slice(0, 3).join(", ")}
        />
        <Stat
          label="Duplicates"
          value={number(text.exact_duplicates + text.near_duplicates)}
          note={`${number(text.exact_duplicates)} exact, ${number(text.near_duplicates)} near`}
        />
      </div>
      <Card
        title="Where the model is least sure"
        lead="Correcting these pages teaches it the most."
        actions={
          <Button kind="primary" disabled={!next.data?.length} onClick={() => openLeastSure(mode)}>
            Start annotating
          </Button>
        }
      >
        <Loaded answer={next}>
          {(pages) => <Pages label="Pages to annotate" pages={pages} mode={mode} />}
        </Loaded>
      </Card>
      {!!done.data?.length && (
        <Card title="Annotated pages">
          <Pages label="Annotated pages" pages={done.data} mode={mode} />
        </Card>
      )}
      {text.failed.length > 0 && (
        <Card title="Pages that could not be cleaned">
          <Table
            label="Pages that could not be cleaned"
            rows={text.failed}
            maxRows={6}
            columns={[
              { title: "Page", cell: ({ url }) => <WebLink url={url} /> },
              { title: "Reason", cell: ({ reason }) => reason },
            ]}
          />
        </Card>
      )}
    </>
  );
}

export function Annotators({ mode }: { mode: Mode }) {
  const comparison = useCall("compareAnnotators", { mode });
  const done = useCall("getAnnotatedPages", { mode });
  const shared = done.data?.filter((page) => page.annotators.length > 1) ?? [];
  return (
    <Loaded answer={comparison}>
      {({ annotators, overall, pairs }) =>
        overall.agreement === null ? (
          <Empty icon="pen" title="Nothing to compare yet">
            Agreement is measured on pages that two or more people have annotated.
          </Empty>
        ) : (
          <>
            <div class="stats">
              <Stat label="Annotators" value={number(Object.keys(annotators).length)} />
              <Stat
                label="Agreement"
                value={percent(overall.agreement)}
                note={`on ${counted(overall.items, "block")}`}
              />
              <Stat label="Fleiss' kappa" value={score(overall.kappa)} />
              <Stat label="Ties" value={number(overall.ties)} />
            </div>
            <Card title="Each pair">
              <Table
                label="Pairs of annotators"
                rows={pairs}
                maxRows={10}
                columns={[
                  { title: "Annotators", cell: (pair) => pair.annotators.join(" and ") },
                  { title: "Shared pages", numeric: true, cell: (pair) => number(pair.pages) },
                  { title: "Agreement", numeric: true, cell: (p) => percent(p.agreement ?? 0) },
                  { title: "Kappa", numeric: true, cell: (pair) => score(pair.kappa) },
                ]}
              />
            </Card>
            <Card
              title="Shared pages"
              lead="Open one and show the majority's tags to see its ties."
            >
              <Pages label="Shared pages" pages={shared} mode={mode} />
            </Card>
          </>
        )
      }
    </Loaded>
  );
}
