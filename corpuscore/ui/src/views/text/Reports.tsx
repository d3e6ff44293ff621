import type { CleaningModel, PageToAnnotate } from "../../api/generated";
import { Badge, Button, Card, Empty, Loaded, Notice, Stat, Table, WebLink } from "../../kit";
import { call, change, href, useCall, useLoad } from "../../kit";
import { counted, dateTime, number, percent, shortUrl } from "../../kit";
import { annotatorName, openLeastSure } from "./Editor";
import { score, type Mode } from "./tags";

const languageNames = new Intl.DisplayNames("en", { type: "language" });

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
  const status = useCall("getTextStatus", {}, { live: true });
  const isBehind = Boolean(status.data?.pending);
  const caughtUp = useCall("getTextStatus", isBehind ? { wait: true } : null, { live: true });
  const text = caughtUp.data ?? status.data;
  const wanted = { mode, annotator: annotatorName().trim() || null, limit: 50 };
  const next = useLoad([wanted, text?.cleaned], (stop) => call("getPagesToAnnotate", wanted, stop));
  const done = useCall("getAnnotatedPages", { mode });
  if (!text) return <Loaded answer={status}>{() => null}</Loaded>;
  if (!text.cleaned && !text.pending && !text.failed.length)
    return (
      <Empty icon="text" title="No text yet">
        Crawl a web entity, or import pages, and their text is cleaned here.
      </Empty>
    );
  const languages = Object.entries(text.languages).map(([code]) => languageNames.of(code));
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

export function Models() {
  const models = useCall("getCleaningModels", {});
  const inUse = models.data?.find((model) => model.in_use);
  const apply = (model?: CleaningModel) =>
    change("applyCleaningModel", { id: model?.id }, "Applied. The pages are being cleaned again.");
  return (
    <Card
      title="A model for this corpus"
      lead="It starts from the shipped model and learns from your annotations. Scores are F1 on the annotated pages, each judged by a model that did not see it."
      actions={
        <Button kind="primary" writes onClick={() => change("trainCleaningModel", {}, "Trained.")}>
          Train a model
        </Button>
      }
    >
      <Notice>
        <div class="row">
          <span class="grow">{inUse ? `Model ${inUse.id}` : "The shipped model"} is in use.</span>
          {inUse && (
            <Button small writes onClick={() => apply()}>
              Go back to the shipped model
            </Button>
          )}
        </div>
      </Notice>
      <Loaded answer={models}>
        {(all) =>
          all.length > 0 && (
            <Table
              label="Trained models"
              rows={all.flatMap((model) => model.scores.map((scores) => ({ model, ...scores })))}
              maxRows={10}
              columns={[
                { title: "Model", width: 100, cell: ({ model }) => `Model ${model.id}` },
                { title: "Trained", cell: ({ model }) => dateTime(model.trained_at) },
                { title: "Mode", width: 90, cell: (row) => row.mode },
                { title: "Pages", width: 80, numeric: true, cell: (row) => number(row.pages) },
                { title: "Shipped model", numeric: true, cell: (row) => score(row.shipped) },
                {
                  title: "This model",
                  numeric: true,
                  cell: (row) => (row.trained === null ? "needs 2 pages" : score(row.trained)),
                },
                {
                  title: "Use",
                  head: "",
                  width: 100,
                  cell: ({ model }) =>
                    model.in_use ? (
                      <Badge tone="good">In use</Badge>
                    ) : (
                      <Button
                        small
                        writes
                        label={`Apply model ${model.id}`}
                        onClick={() => apply(model)}
                      >
                        Apply
                      </Button>
                    ),
                },
              ]}
            />
          )
        }
      </Loaded>
    </Card>
  );
}
