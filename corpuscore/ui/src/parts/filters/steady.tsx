// For views that hold still while they are read, though the corpus moves on.
import { useMemo, useRef } from "preact/hooks";

import { crawlTick, refresh, revision } from "../../api";
import { Button } from "../../kit";
import { useRoute } from "../../state";

/** Shows once crawls may have brought something since the view asked its question. */
export function CatchUp({ what }: { what: "pages" | "links" }) {
  const tick = crawlTick.use();
  // Opening a hit changes the address, but not the question.
  const question = [...useRoute().query].filter(([name]) => name !== "open" && name !== "at");
  const tickWhenRead = useMemo(() => tick, [revision.use(), JSON.stringify(question)]);
  if (tick === tickWhenRead) return null;
  return (
    <Button icon="redo" onClick={refresh}>
      Take in new {what}
    </Button>
  );
}

/** The first choice, which stays the default when somebody adds another before it. */
export function useFirst(choices: string[]): string | undefined {
  const first = useRef<string>();
  if (first.current === undefined || !choices.includes(first.current)) first.current = choices[0];
  return first.current;
}
