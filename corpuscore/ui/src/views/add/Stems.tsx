import type { Stem } from "../../api/generated";

const BEFORE = { scheme: "", host: ".", port: ":", path: "/", query: "?" };

/** An address in the order that people read it, with the stems down to `depth` coloured. */
export function Stems(props: { stems: Stem[]; depth: number; onChoose(stem: Stem): void }) {
  const ofKind = (...kinds: string[]) => props.stems.filter(({ kind }) => kinds.includes(kind));
  const inOrder = [...ofKind("host").reverse(), ...ofKind("port", "path", "query")];
  return (
    <span class="stems">
      {inOrder.map((stem, index) => (
        <button
          key={stem.depth}
          tabIndex={-1}
          disabled={!stem.allowed}
          aria-pressed={stem.depth <= props.depth}
          title={stem.allowed ? `Everything under ${stem.name}` : undefined}
          onClick={() => props.onChoose(stem)}
        >
          {index > 0 && <span aria-hidden="true">{BEFORE[stem.kind]}</span>}
          {stem.text}
        </button>
      ))}
    </span>
  );
}
