import type { ComponentChildren } from "preact";

import type { Entity } from "../api/generated";
import { href } from "../app/router";
import { shortUrl } from "./format";

export type Status = Entity["status"];
export const STATUSES: Status[] = ["IN", "UNDECIDED", "OUT", "DISCOVERED"];
export type Tone = "good" | "warning" | "error" | "accent" | "plain";

const STATUS_TONES: Record<Status, Tone> = {
  IN: "good",
  UNDECIDED: "warning",
  OUT: "error",
  DISCOVERED: "plain",
};

export function Badge(props: { tone?: Tone; title?: string; children: ComponentChildren }) {
  return (
    <span class={`badge ${props.tone ?? "plain"}`} title={props.title}>
      {props.children}
    </span>
  );
}

export const StatusBadge = ({ status }: { status: Status }) => (
  <span class={`badge status ${STATUS_TONES[status]}`}>{status}</span>
);

/** A web entity's address in the application, from its id or one of its prefixes. */
export const entityHref = (entity: number | string, tab?: string) =>
  typeof entity === "number"
    ? href(`entities/${entity}`, { tab })
    : href("entities/at", { prefix: entity, tab });

export function EntityLink(props: { entity: number | string; children: ComponentChildren }) {
  return (
    <a class="entity-link" href={entityHref(props.entity)} dir="auto">
      {props.children}
    </a>
  );
}

/** A link to the live web. Only http and https addresses become links. */
export function WebLink({ url, children }: { url: string; children?: ComponentChildren }) {
  const text = children ?? shortUrl(url);
  if (!/^https?:\/\//i.test(url)) return <span>{text}</span>;
  return (
    <a class="web-link" href={url} title={url} target="_blank" rel="noopener noreferrer">
      {text}
    </a>
  );
}

export function TagList({ tags }: { tags: Entity["tags"] }) {
  return (
    <>
      {Object.entries(tags).flatMap(([category, values]) =>
        values.map((value) => (
          <span key={`${category}\n${value}`} class="tag" title={`${category}: ${value}`}>
            {/\p{L}/u.test(value) ? value : `${category}: ${value}`}
          </span>
        )),
      )}
    </>
  );
}

/** A share from 0 to 1 as a bar. It goes beside the figure, which is what screen readers get. */
export const Bar = ({ share }: { share: number }) => (
  <span class="bar" aria-hidden="true">
    <span style={{ width: `${Math.min(1, share || 0) * 100}%` }} />
  </span>
);
