import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

import { Store } from "../app/store";
import { revision } from "./changes";
import { call, type MethodName, type Params, type Result } from "./client";
import { crawlTick } from "./progress";

export interface Answer<T> {
  /** The latest answer. It stays while the next is awaited, so that nothing flickers. */
  data: T | undefined;
  error: Error | undefined;
  /** Whether the answer to the present question is still awaited. */
  loading: boolean;
  reload(): void;
}

export interface Freshness {
  /** Also ask again as crawls bring pages. */
  live?: boolean;
  /** Do not ask again after changes. */
  once?: boolean;
}

const still = new Store(0);

/** Run `load` when `question` (compared as JSON) changes, and after every change. Null waits. */
export function useLoad<T>(
  question: unknown,
  load: (signal: AbortSignal) => Promise<T>,
  freshness: Freshness = {},
): Answer<T> {
  const key = JSON.stringify(question);
  const [state, setState] = useState<{ key?: string; data?: T; error?: Error }>({});
  const [tries, setTries] = useState(0);
  const changes = (freshness.once ? still : revision).use();
  const ticks = (freshness.live ? crawlTick : still).use();
  const [ticksSeen, setTicksSeen] = useState(ticks);
  const isAsking = useRef(false);

  useLayoutEffect(() => {
    if (question === null) return setState({});
    const asking = new AbortController();
    const settle = (answer: { data: T } | { error: Error }) => {
      if (asking.signal.aborted) return;
      isAsking.current = false;
      setState({ key, ...answer });
    };
    isAsking.current = true;
    load(asking.signal).then(
      (data) => settle({ data }),
      (error) => settle({ error }),
    );
    return () => asking.abort();
  }, [key, tries, changes, ticksSeen]);

  // A crawl's ticks wait for the answer under way, or a slow one would never arrive.
  useEffect(() => {
    if (!isAsking.current) setTicksSeen(ticks);
  }, [ticks, state]);

  return {
    data: state.data,
    error: state.key === key ? state.error : undefined,
    loading: question !== null && state.key !== key,
    reload: () => setTries((count) => count + 1),
  };
}

/** The answer of a method that reads. With null for `params`, nothing is asked. */
export function useCall<M extends MethodName>(
  method: M,
  params: Params<M> | null,
  freshness?: Freshness,
): Answer<Result<M>> {
  return useLoad(params && [method, params], (signal) => call(method, params!, signal), freshness);
}

/** A value once it has stopped changing, for asking as the user types. */
export function useSettled<T>(value: T, milliseconds = 200): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), milliseconds);
    return () => clearTimeout(timer);
  }, [JSON.stringify(value)]);
  return settled;
}
