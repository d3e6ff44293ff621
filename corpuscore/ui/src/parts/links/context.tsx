// Where a hyperlink stands, and what is said around it.
import type { ComponentChildren } from "preact";

import type { LinkOfPage } from "../../api/generated";
import { Badge, number } from "../../kit";

type Context = Omit<LinkOfPage, "url">;

const PLACES = {
  content: { name: "Text", about: "In the page’s main text", share: "in the text" },
  other: { name: "Other", about: "In comments, teasers or widgets", share: "elsewhere" },
  template: { name: "Template", about: "In menus, footers or blogrolls", share: "template" },
  none: { name: "No place", about: "Its page has no HTML", share: "with no place yet" },
};

/** An item of a list of hyperlinks. `children` are its addresses. */
export function HyperlinkItem(props: {
  link: Context;
  children: ComponentChildren;
  action?: ComponentChildren;
}) {
  const { place, rel } = props.link;
  const { name, about } = PLACES[place ?? "none"];
  return (
    <li>
      <Sentence {...props.link} />
      <div class="row">
        <Badge tone={place === "content" ? "accent" : "plain"} title={about}>
          {name}
        </Badge>
        <span class="clip grow">{props.children}</span>
        <small>{rel?.join(" ")}</small>
        {props.action}
      </div>
    </li>
  );
}

/** Like "1 in the text (25%), 3 template (75%)". The template is named even if it has none. */
export function placeShares(links: Context[]): string {
  return Object.entries(PLACES)
    .flatMap(([key, { share }]) => {
      const count = links.filter(({ place }) => (place ?? "none") === key).length;
      const percent = Math.round((100 * count) / (links.length || 1));
      return count || key === "template" ? [`${number(count)} ${share} (${percent}%)`] : [];
    })
    .join(", ");
}

/** The sentence, with the anchor marked. An image's words are in no sentence, and go before it. */
export function Sentence({ anchor, sentence }: Context) {
  if (!anchor && !sentence) return null;
  const text = sentence ?? "";
  const at = anchor ? indexOfWords(text, anchor) : -1;
  return (
    <p class="link-sentence" dir="auto">
      {at > 0 && text.slice(0, at)}
      {anchor && <mark>{anchor}</mark>}
      {at < 0 ? ` ${text}` : text.slice(at + anchor!.length)}
    </p>
  );
}

/** Where `words` first stand whole, so that "here" is not found in "There"; or else anywhere. */
function indexOfWords(text: string, words: string): number {
  const isLetter = (at: number) => /[\p{L}\p{N}]/u.test(text[at] ?? "");
  for (let at = text.indexOf(words); at >= 0; at = text.indexOf(words, at + 1)) {
    if (!isLetter(at - 1) && !isLetter(at + words.length)) return at;
  }
  return text.indexOf(words);
}
