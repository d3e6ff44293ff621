import "./concordance.css";

import type { Params } from "../../api/client";
import { Button, Checkbox, Empty, Loaded, Page, SearchBox, Segmented, Tabs } from "../../kit";
import { counted, download, useCall, useParam } from "../../kit";
import { PageFilters, useChosen, usePageFilter } from "../../parts/PageFilters";
import { tagParameter } from "../../parts/TagFilter";
import { Collocates, Frequencies } from "./Counts";
import { Lines, type Order } from "./Lines";

type Question = Params<"getFrequencies"> & { words: string[] };

const LINES_SHOWN = 1000;

export function Concordance() {
  const [text, setText] = useParam("q");
  const [lemmas, setLemmas] = useParam("lemmas");
  const [tab, setTab] = useParam<"lines" | "frequencies" | "collocates">("tab", "lines");
  const words = text
    .split(/(?<!\d),|,(?!\d)|[、，]/)
    .map((word) => word.trim())
    .filter(Boolean);
  const question = { words, lemmas: Boolean(lemmas), ...usePageFilter() };
  return (
    <Page title="Concordance" lead="See how words are used." fill={tab !== "frequencies"}>
      <div class="row search-question">
        <SearchBox
          autofocus={!text}
          label="Words, separated by commas"
          value={text}
          onChange={setText}
        />
        <Checkbox
          label="All forms of each word"
          value={Boolean(lemmas)}
          onChange={(all) => setLemmas(all ? "1" : "")}
        />
      </div>
      <PageFilters />
      <Tabs
        label="What to show"
        value={tab}
        onChange={setTab}
        options={[
          ["lines", "Lines"],
          ["frequencies", "Frequencies"],
          ["collocates", "Collocates"],
        ]}
      />
      {!words.length ? (
        <Empty icon="quote" title="Type a word">
          You get the sentences that hold it, how frequent it is in each web entity, and the words
          that it keeps company with.
        </Empty>
      ) : tab === "frequencies" ? (
        <Frequencies question={question} />
      ) : tab === "collocates" ? (
        <Collocates question={question} />
      ) : (
        <LinesTab question={question} />
      )}
    </Page>
  );
}

function LinesTab({ question }: { question: Question }) {
  const [order, setOrder] = useParam<Order>("sort");
  const [seed, setSeed] = useParam("seed");
  const { entity, status, tag, language, since, until } = useChosen();
  const choice = { sort: order || undefined, seed: seed ? Number(seed) : undefined };
  const asked = { ...question, ...choice, limit: LINES_SHOWN };
  const lines = useCall("concordance", asked);
  const count = lines.data?.length ?? 0;

  const save = (format: string) => {
    const { lemmas, duplicates, partial } = question;
    const limit = seed ? LINES_SHOWN : "";
    const filters = {
      lru: entity,
      status,
      tag: tagParameter(tag),
      language,
      since,
      until,
      duplicates,
      partial,
    };
    const pairs = Object.entries({ ...filters, lemmas, limit, seed, sort: order });
    const query = new URLSearchParams([
      ...question.words.map((word) => ["word", word]),
      ...pairs.map(([name, value]) => [name, String(value)]).filter(([, value]) => value),
    ]);
    return download(`export/concordance.${format}?${query}`);
  };
  const summary =
    count < LINES_SHOWN
      ? counted(count, "line")
      : seed
        ? `${counted(count, "line")}, drawn with seed ${seed}`
        : `The first ${counted(count, "line")}. An export has them all.`;
  return (
    <>
      <div class="row">
        <Segmented
          label="Sort the lines"
          value={order}
          onChange={setOrder}
          options={[
            ["", "Unsorted"],
            ["left", "By left"],
            ["word", "By word"],
            ["right", "By right"],
          ]}
        />
        <Checkbox
          label="Random sample"
          value={Boolean(seed)}
          onChange={(drawn) => setSeed(drawn ? String(1 + Math.floor(Math.random() * 9999)) : "")}
        />
        <span class="muted" role="status">
          {lines.data && summary}
        </span>
        <div class="row push">
          <Button icon="download" disabled={!count} onClick={() => save("csv")}>
            CSV
          </Button>
          <Button icon="download" disabled={!count} onClick={() => save("jsonl")}>
            JSON Lines
          </Button>
        </div>
      </div>
      <Loaded answer={lines}>
        {(found) =>
          found.length ? (
            <Lines lines={found} question={asked} />
          ) : (
            <Empty icon="quote" title="No sentence has these words">
              Try all forms of each word, or fewer filters.
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}
