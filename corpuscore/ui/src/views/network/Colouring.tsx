import { useMemo } from "preact/hooks";

import type { Node } from "../../api/generated";
import { views } from "../../app/view";
import {
  Notice,
  SearchBox,
  Select,
  call,
  number,
  useCall,
  useLoad,
  useParam,
  useSettled,
} from "../../kit";
import { byAmount, byCommunity, byLabel, byStatus, type Colouring } from "./colours";
import type { Shape } from "./layout";

const TAG = "tag:";

/** The choice in the address: "status", "community", a tag's category, or another view's way. */
function useChoice() {
  const [choice, setChoice] = useParam("colour", "community");
  const [text, setText] = useParam("about");
  const category = choice.startsWith(TAG) ? choice.slice(TAG.length) : undefined;
  const added = views.find(({ path }) => path === choice)?.networkColouring;
  return { choice, setChoice, text, setText, category, added };
}

export function useColouring(nodes: Node[], shape: Shape, found: Int32Array | undefined) {
  const { choice, text: typed, category, added } = useChoice();
  const text = useSettled(typed);
  // Every frame of one layout brings an equal copy.
  const communities = useMemo(() => found, [shape, !found]);
  const status = [...new Set(nodes.map((node) => node.status))];
  const tags = useLoad(category ? [category, status] : null, async (signal) => {
    const tagged = await call("getWebEntities", { status, tags: { [category!]: [] } }, signal);
    return new Map(tagged.map(({ id, tags }) => [id, tags[category!]?.join(" + ")]));
  });
  const amounts = useLoad(added && text ? [choice, text] : null, (signal) =>
    added!.values(text, signal),
  );
  const colouring = useMemo(() => {
    if (category)
      return byLabel(
        category,
        nodes.map(({ id }) => tags.data?.get(id)),
        "Not tagged",
      );
    if (added)
      return byAmount(
        text ? `“${text}”: ${added.unit}` : added.label,
        nodes.map(({ id }) => amounts.data?.get(id) ?? 0),
      );
    if (choice === "community" && communities)
      return byCommunity(nodes, communities, shape.indegrees);
    return byStatus(nodes);
  }, [nodes, choice, communities, tags.data, amounts.data]);
  return { colouring, problem: (tags.error ?? amounts.error)?.message };
}

export function ColourPicker({ problem }: { problem: string | undefined }) {
  const { choice, setChoice, text, setText, added } = useChoice();
  const categories = Object.keys(useCall("getTags", {}).data ?? {});
  const options = [
    ["community", "Community"] as const,
    ["status", "Status"] as const,
    ...categories.map((category) => [TAG + category, `Tag: ${category}`] as const),
    ...views.flatMap(({ path, networkColouring }) =>
      networkColouring ? [[path, networkColouring.label] as const] : [],
    ),
  ];
  const hint =
    choice === "community" &&
    "Sites that link mostly among themselves, named after the most cited.";
  return (
    <>
      <Select<string>
        label="Colour by"
        value={choice}
        onChange={setChoice}
        options={options}
        hint={hint}
      />
      {added && <SearchBox label={added.placeholder} value={text} onChange={setText} />}
      {added && <small>The number of {added.unit}:</small>}
      {problem && <Notice tone="error">{problem}</Notice>}
    </>
  );
}

export function Legend(props: {
  colouring: Colouring;
  lit?: string;
  onLight(label?: string): void;
}) {
  return (
    <ul class="network-list" aria-label="Legend">
      {props.colouring.legend
        .filter(({ count }) => count)
        .map(({ label, colour, count }) => (
          <li key={label}>
            <button
              aria-pressed={label === props.lit}
              title={label}
              onClick={() => props.onLight(label === props.lit ? undefined : label)}
            >
              <span class="swatch" style={{ background: colour }} />
              <span class="clip grow">{label}</span>
              <small>{number(count)}</small>
            </button>
          </li>
        ))}
    </ul>
  );
}
