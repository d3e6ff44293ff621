import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";

import type { Network } from "../../api/generated";
import type { LayoutFrame, LayoutRequest } from "./layout.worker";

/** A network's shape, by places in its list of nodes. It stays the same object while it is equal. */
export interface Shape extends LayoutRequest {
  /** Within this network. */
  indegrees: Int32Array;
  /** The edges to draw when no node is chosen. */
  drawn: number[];
}

// More would take seconds to draw, and show nothing but a wash of colour.
const MOST_EDGES = 30_000;

export function useShape({ nodes, edges }: Network): Shape {
  const fingerprint = useMemo(
    () => JSON.stringify([nodes.map(({ id }) => id), edges]),
    [nodes, edges],
  );
  return useMemo(() => {
    const places = new Map(nodes.map(({ id }, place) => [id, place]));
    const ends = new Int32Array(2 * edges.length);
    const indegrees = new Int32Array(nodes.length);
    edges.forEach(([source, target], index) => {
      ends[2 * index] = places.get(source)!;
      indegrees[(ends[2 * index + 1] = places.get(target)!)]!++;
    });
    const weights = edges.map(([, , weight]) => weight);
    return { order: nodes.length, ends, indegrees, weights, drawn: heaviest(weights) };
  }, [fingerprint]);
}

function heaviest(weights: number[]): number[] {
  const all = [...weights.keys()];
  if (all.length <= MOST_EDGES) return all;
  // Equal ones are taken from all over the list, which is in the order of their sources.
  const ranks = Float64Array.from(weights, (weight, edge) => weight + ((edge * Math.SQRT2) % 1));
  const least = ranks.toSorted().at(-MOST_EDGES)!;
  return all.filter((edge) => ranks[edge]! >= least);
}

/** The layout as it settles. `stop` leaves it where it is. */
export function useLayout(shape: Shape) {
  const [latest, setLatest] = useState<{ shape: Shape; frame?: LayoutFrame; error?: Error }>();
  const worker = useMemo(() => new Worker("ui/layout.js", { type: "module" }), [shape]);
  useLayoutEffect(() => {
    worker.onmessage = ({ data }) => setLatest({ shape, frame: data });
    worker.onerror = () =>
      setLatest({ shape, error: new Error("The layout could not be computed.") });
    worker.postMessage(shape);
    return () => worker.terminate();
  }, [worker]);
  const { frame, error } = latest?.shape === shape ? latest : {};
  useEffect(() => frame && worker.postMessage("next"), [frame]);
  const stop = () => {
    worker.onmessage = null;
    worker.terminate();
    setLatest({ shape, frame: frame && { ...frame, progress: 1 } });
  };
  return { frame, error, stop };
}
