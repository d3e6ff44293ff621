import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";

import type { Network } from "../../api/generated";
import type { LayoutFrame, LayoutRequest } from "./layout.worker";

/** A network's shape, by places in its list of nodes. It stays the same object while it is equal. */
export interface Shape extends LayoutRequest {
  /** Within this network. */
  indegrees: Int32Array;
}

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
    return { order: nodes.length, ends, indegrees, weights: edges.map(([, , weight]) => weight) };
  }, [fingerprint]);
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
