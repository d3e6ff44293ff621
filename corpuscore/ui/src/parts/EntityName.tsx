import type { Entity } from "../api/generated";
import { EntityLink, WebLink, shortUrl } from "../kit";

/** A table's cell: the name, and under it the home page unless that says the same. */
export function EntityName({ entity }: { entity: Entity }) {
  const { id, name, homepage } = entity;
  const isTelling =
    homepage && shortUrl(homepage).replace(/^www\.|\/$/g, "") !== name.toLowerCase();
  return (
    <>
      <EntityLink entity={id}>{name}</EntityLink>
      {isTelling && (
        <span class="aside">
          <WebLink url={homepage} />
        </span>
      )}
    </>
  );
}
