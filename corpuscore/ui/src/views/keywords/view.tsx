import "./keywords.css";

import { useCall } from "../../api";
import { Empty, Loaded, Page, SearchBox, Segmented, Select, Tabs } from "../../kit";
import { LemmaSwitch, PageFilters, splitWords } from "../../parts/filters/PageFilters";
import { useFirst } from "../../parts/filters/steady";
import { href, useParam } from "../../state";
import { KeywordTable } from "./KeywordTable";
import { WordTable } from "./WordTable";

export function Keywords() {
  const [tab, setTab] = useParam<"keywords" | "words">("tab", "keywords");
  return (
    <Page title="Keywords" lead="See how a group of sites speaks, unlike the others." fill>
      <Tabs
        label="What to show"
        value={tab}
        onChange={setTab}
        options={[
          ["keywords", "Keywords"],
          ["words", "Word list"],
        ]}
      />
      <Loaded answer={useCall("getTags", {})}>
        {(tags) =>
          tab === "words" ? <WordList categories={Object.keys(tags)} /> : <Comparison tags={tags} />
        }
      </Loaded>
    </Page>
  );
}

function Comparison({ tags }: { tags: Record<string, Record<string, number>> }) {
  const groups = Object.entries(tags).flatMap(([category, counts]) =>
    Object.keys(counts).map((value) => [`${category}\n${value}`, `${category}: ${value}`] as const),
  );
  const [group, setGroup] = useParam<string>("group", useFirst(groups.map(([value]) => value)));
  const [chosen, setOther] = useParam("other");
  const other = chosen === group ? "" : chosen;
  if (!groups.length) {
    return (
      <Empty
        icon="tag"
        title="There are no groups yet"
        action={<a href={href("entities")}>Go to Entities</a>}
      >
        Tag some web entities, as press or NGO for example. Each value of a tag is a group.
      </Empty>
    );
  }
  return (
    <>
      <div class="row page-filters keyword-sides">
        <Select<string> label="Group" value={group} onChange={setGroup} options={groups} />
        <Select<string>
          label="Against"
          value={other}
          onChange={setOther}
          options={[["", "All the rest"], ...groups.filter(([value]) => value !== group)]}
        />
        <TermOptions />
      </div>
      <PageFilters comparing />
      <KeywordTable group={group} other={other} />
    </>
  );
}

function WordList({ categories }: { categories: string[] }) {
  const [category, setCategory] = useParam("category");
  const [text, setText] = useParam("q");
  return (
    <>
      <div class="row page-filters">
        <Select<string>
          label="Count by"
          value={category}
          onChange={setCategory}
          options={[["", "No groups"], ...categories]}
        />
        <TermOptions />
        <SearchBox label="Only these words" value={text} onChange={setText} />
      </div>
      <PageFilters comparing />
      <WordTable category={category} words={splitWords(text)} />
    </>
  );
}

function TermOptions() {
  const [length, setLength] = useParam<"1" | "2" | "3">("n", "1");
  return (
    <>
      <Segmented
        label="Length of the terms"
        value={length}
        onChange={setLength}
        options={[
          ["1", "Words"],
          ["2", "Two words"],
          ["3", "Three words"],
        ]}
      />
      <LemmaSwitch />
    </>
  );
}
