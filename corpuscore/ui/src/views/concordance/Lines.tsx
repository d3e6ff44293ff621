import type { ConcordanceLine } from "../../api/generated";
import { Icon, Table, WebLink, go, href, shortUrl } from "../../kit";

export type Order = "" | "left" | "word" | "right";

const RIGHT_TO_LEFT = /^\P{L}*[\p{Script=Arabic}\p{Script=Hebrew}]/u;

/** The text on each side of the word, as it stands on the screen. Offsets count code points. */
function sides({ sentence, start, end }: ConcordanceLine) {
  const characters = Array.from(sentence);
  const before = characters.slice(Math.max(0, start - 200), start).join("");
  const after = characters.slice(end, end + 200).join("");
  return RIGHT_TO_LEFT.test(sentence)
    ? ({ left: after, right: before, dir: "rtl" } as const)
    : ({ left: before, right: after, dir: "ltr" } as const);
}

function Context({ line, side }: { line: ConcordanceLine; side: "left" | "right" }) {
  const text = sides(line);
  return (
    <span class={`kwic-${side}`} title={line.sentence}>
      <span dir={text.dir}>{text[side]}</span>
    </span>
  );
}

export function Lines(props: { lines: ConcordanceLine[]; question: unknown }) {
  const longest = Math.max(...props.lines.map(({ word }) => wordWidth(word)));
  return (
    <Table
      label="Concordance lines"
      rows={props.lines}
      rowHeight={32}
      resetOn={props.question}
      onOpen={({ url }) => go("text", { url })}
      columns={[
        {
          title: "Left context",
          width: "3fr",
          numeric: true,
          cell: (line) => <Context line={line} side="left" />,
        },
        {
          title: "Word",
          width: Math.min(280, Math.max(60, 22 + longest)),
          cell: ({ word }) => <strong class="kwic-word">{word}</strong>,
        },
        {
          title: "Right context",
          width: "3fr",
          cell: (line) => <Context line={line} side="right" />,
        },
        {
          title: "Page",
          width: "1.4fr",
          cell: ({ url }) => (
            <a class="web-link" href={href("text", { url })} title={url}>
              {shortUrl(url)}
            </a>
          ),
        },
        {
          title: "On the web",
          head: "",
          width: 36,
          cell: ({ url }) => (
            <WebLink url={url}>
              <Icon name="external" />
              <span class="unseen">Open on the web</span>
            </WebLink>
          ),
        },
      ]}
    />
  );
}

/** In pixels, roughly. East Asian characters are square. */
const wordWidth = (word: string) =>
  Array.from(word).reduce((width, letter) => width + (letter < "\u2e80" ? 9 : 15), 0);
