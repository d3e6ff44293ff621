import { useRef } from "preact/hooks";

import { call, needsToken, token } from "../api/client";
import { useLoad } from "../api/hooks";
import { Loaded } from "../kit";
import { Toasts } from "../kit/Toasts";
import { useRoute } from "./router";
import { SessionContext, type Session } from "./session";
import { Shell } from "./Shell";
import { Start } from "./Start";
import { TokenPrompt } from "./TokenPrompt";

export function App() {
  const [isAsked, secret] = [needsToken.use(), token.use()];
  return (
    <>
      {isAsked ? <TokenPrompt /> : <Connected key={secret} />}
      <Toasts />
    </>
  );
}

function Connected() {
  const { corpus } = useRoute();
  const answer = useLoad(corpus, async (signal) => {
    const status = await call("getServerStatus", {}, signal);
    return { status, corpora: await call("getCorpora", {}, signal) };
  });
  // Once open, the application stays on the screen while the server is away.
  const known = useRef(answer.data);
  known.current = answer.data ?? known.current;
  if (!known.current) {
    return (
      <main class="welcome">
        <Loaded answer={answer}>{() => null}</Loaded>
      </main>
    );
  }
  const open = known.current.corpora.find(({ name }) => name === corpus);
  if (corpus && !open && answer.loading) return null;
  const session: Session = { ...known.current, canWrite: open?.access !== "read" };
  return (
    <SessionContext.Provider value={session}>
      {open ? <Shell key={corpus} /> : <Start missing={corpus} />}
    </SessionContext.Provider>
  );
}
