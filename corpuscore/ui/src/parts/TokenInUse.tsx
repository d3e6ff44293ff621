import { setToken, token } from "../api/client";
import { Button, Card, useSession } from "../kit";

export function TokenInUse() {
  const { user } = useSession().status;
  if (!token.use()) return null;
  return (
    <Card
      title="Token"
      lead={`You are here as ${user ?? "the server's owner"}.`}
      actions={<Button onClick={() => setToken("")}>Forget the token</Button>}
    />
  );
}
