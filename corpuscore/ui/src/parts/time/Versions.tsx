// A page's versions: the text and source of each, and what changed between two.
import { useMemo, useState } from "preact/hooks";

import { call, useCall, useLoad, type Params } from "../../api";
import type { CleanText, PageVersion } from "../../api/generated";
import {
  Button,
  Empty,
  Loaded,
  Loading,
  Notice,
  Segmented,
  Select,
  Table,
  WebLink,
  counted,
  dateTime,
  type Column,
} from "../../kit";
import { href } from "../../state";
import { Byline } from "../Byline";
import { diff, type Piece } from "./diff";
import { useBegunWaves } from "./waves";

/** Unchanged lines that are shown on each side of a change. */
const CONTEXT = 2;
// In a list of choices, it keeps a wave's name apart from a version's number.
const WAVE = "wave ";

const COLUMNS: Column<PageVersion>[] = [
  { title: "Version", width: 76, numeric: true, cell: ({ version }) => version },
  { title: "First seen", width: 160, cell: ({ fetched_at }) => dateTime(fetched_at) },
  {
    title: "Last seen",
    width: 160,
    minTableWidth: 720,
    cell: ({ last_confirmed_at }) => dateTime(last_confirmed_at),
  },
  { title: "Answer", width: 76, cell: ({ http_status }) => http_status },
  { title: "Title", cell: ({ title }) => <span dir="auto">{title}</span> },
];

export const versionsHref = (url: string, wave?: string) =>
  href("text", { url, tab: "versions", wave });

interface Props {
  url: string;
  mode?: Params<"getText">["mode"];
  /** The waves to start from. By default, the last two versions are compared. */
  before?: string;
  after?: string;
}

export function Versions(props: Props) {
  return (
    <Loaded answer={useCall("getPageVersions", { url: props.url })}>
      {(versions) =>
        versions.length ? (
          <Chooser {...props} versions={versions} />
        ) : (
          <Empty icon="clock" title="This page has no version">
            It is known, but no copy of it has been stored.
          </Empty>
        )
      }
    </Loaded>
  );
}

function Chooser({ url, mode, versions, ...waves }: Props & { versions: PageVersion[] }) {
  const numberAt = (index: number) => String(versions[index]?.version ?? "");
  const [[before, after], choose] = useState<[string, string]>(
    waves.after
      ? [waves.before ? WAVE + waves.before : "", WAVE + waves.after]
      : [numberAt(versions.length - 2), numberAt(versions.length - 1)],
  );
  const [what, setWhat] = useState<"text" | "source">("text");
  const options = [
    ...versions.map(({ version }) => [String(version), `Version ${version}`] as const),
    ...useBegunWaves().map(({ name }) => [WAVE + name, `Wave: ${name}`] as const),
  ];
  const read = async (side: string, signal: AbortSignal): Promise<Content> => {
    const which = side.startsWith(WAVE) ? { wave: side.slice(WAVE.length) } : { version: +side };
    const status = versions.find(({ version }) => version === which.version)?.http_status ?? 200;
    if (status >= 300)
      return { text: "", note: `Version ${side} is a ${status}, with no content.` };
    if (what === "source")
      return { text: (await call("getStoredPage", { url, ...which }, signal)).text ?? "" };
    const about = await call("getText", { url, mode, ...which }, signal);
    return { text: about.text, about };
  };
  const contents = useLoad([url, mode, what, before, after], (signal) =>
    Promise.all([before, after].filter(Boolean).map((side) => read(side, signal))),
  );
  return (
    <div class="stack">
      <p class="clip">
        <WebLink url={url} />
      </p>
      <Table
        label="Versions"
        rows={versions}
        columns={COLUMNS}
        maxRows={5}
        rowHeight={34}
        cursor={versions.findIndex(({ version }) => String(version) === after)}
        onCursor={(index) => choose([numberAt(index - 1), numberAt(index)])}
      />
      <div class="row page-filters">
        <Select<string>
          label="Show"
          value={after}
          onChange={(side) => choose([before, side])}
          options={options}
        />
        <Select<string>
          label="Mark changes since"
          value={before}
          onChange={(side) => choose([side, after])}
          options={[["", "Mark none"], ...options]}
        />
        <Segmented
          label="What to show"
          value={what}
          onChange={setWhat}
          options={[
            ["text", "Clean text"],
            ["source", "Stored source"],
          ]}
        />
      </div>
      {contents.loading ? (
        <Loading />
      ) : (
        <Loaded answer={contents}>{(found) => <Contents found={found} what={what} />}</Loaded>
      )}
    </div>
  );
}

interface Content {
  text: string;
  note?: string;
  about?: CleanText;
}

function Contents({ found, what }: { found: Content[]; what: "text" | "source" }) {
  const [first, second] = found.map(({ text }) => text) as [string, string?];
  const pieces = useMemo(
    () => (second === undefined || second === first ? undefined : diff(first, second)),
    [first, second],
  );
  return (
    <>
      {found.map(({ note }, side) => note && <Notice key={side}>{note}</Notice>)}
      <Byline about={found.at(-1)?.about} />
      {first === second && (
        <Notice>
          {what === "text"
            ? "The clean text is the same. Links and markup may differ: see the stored source."
            : "The stored source is the same."}
        </Notice>
      )}
      {(pieces || first) && (
        <div class={`version ${what}`} dir={what === "text" ? "auto" : "ltr"}>
          {pieces?.map((piece, at) => <Marked key={at} {...piece} />) ?? first}
        </div>
      )}
    </>
  );
}

function Marked({ kind, text }: Piece) {
  const [isOpen, setOpen] = useState(false);
  if (kind !== "same") return kind === "added" ? <ins>{text}</ins> : <del>{text}</del>;
  const lines = text.split("\n");
  const folded = lines.length - 2 * (CONTEXT + 1);
  if (isOpen || folded < 2) return <>{text}</>;
  return (
    <>
      {lines.slice(0, CONTEXT + 1).join("\n")}
      <div>
        <Button small icon="down" onClick={() => setOpen(true)}>
          {counted(folded, "unchanged line")}
        </Button>
      </div>
      {lines.slice(-CONTEXT - 1).join("\n")}
    </>
  );
}
