import "./concordance.css";

import { Empty, Page, SearchBox, Tabs } from "../../kit";
import {
  LemmaSwitch,
  PageFilters,
  splitWords,
  usePageFilterParams,
} from "../../parts/filters/PageFilters";
import { OpenedPage } from "../../parts/text/FoundText";
import { useParam } from "../../state";
import { Collocates, Frequencies } from "./Counts";
import { Lines } from "./Lines";

export function Concordance() {
  const [text, setText] = useParam("q");
  const [lemmas] = useParam("lemmas");
  const [tab, setTab] = useParam<"lines" | "frequencies" | "collocates">("tab", "lines");
  const words = splitWords(text);
  const question = { words, lemmas: Boolean(lemmas), ...usePageFilterParams() };
  return (
    <Page title="Concordance" lead="See how words are used." fill={tab !== "frequencies"}>
      <div class="row search-question">
        <SearchBox
          autofocus={!text}
          label="Words, separated by commas"
          value={text}
          onChange={setText}
        />
        <LemmaSwitch />
      </div>
      <PageFilters />
      {words.length > 0 && <OpenedPage question={{ words, lemmas: question.lemmas }} />}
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
          that it keeps company with. Ask as in Search if you like: nutri*, "New York", sun OR wind.
        </Empty>
      ) : tab === "frequencies" ? (
        <Frequencies question={question} />
      ) : tab === "collocates" ? (
        <Collocates question={question} />
      ) : (
        <Lines question={question} />
      )}
    </Page>
  );
}
