import { useRoute, type View } from "../../kit";
import { EntityList } from "./EntityList";
import { EntityPage } from "./EntityPage";

export const view: View = {
  path: "entities",
  title: "Entities",
  group: "Build",
  order: 40,
  icon: "list",
  Page: Entities,
};

function Entities() {
  const { rest, query } = useRoute();
  if (!rest[0]) return <EntityList />;
  const which = /^\d+$/.test(rest[0]) ? Number(rest[0]) : (query.get("prefix") ?? "");
  return <EntityPage key={which} which={which} />;
}
