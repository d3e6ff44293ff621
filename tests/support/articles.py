"""Made-up articles in a made-up site's frame."""

import random

_WHO = [
    "The harbour board",
    "A retired pilot",
    "The town council",
    "Every ferry captain",
    "The lighthouse keeper",
    "A visiting engineer",
    "The oldest fisherman",
    "The mayor",
]
_DID = [
    "inspected",
    "wrote about",
    "complained about",
    "paid for",
    "measured",
    "defended",
    "photographed",
    "repaired",
]
_WHAT = [
    "the northern breakwater",
    "a sunken barge",
    "the new tide gauge",
    "the fish market",
    "an old customs house",
    "the dredging plan",
    "the winter timetable",
]
_WHEN = [
    "before the storms came",
    "although nobody had asked",
    "when the money ran out",
    "after a long debate",
    "while the tide was low",
    "because the law required it",
]

MENU = ["Home", "Harbour news", "Timetables", "About us", "Contact"]
FOOTER = "© 2024 Quayside Gazette. All rights reserved."


def paragraphs(seed, count=5):
    choose = random.Random(seed).choice

    def sentence():
        clause = " ".join(map(choose, (_WHO, _DID, _WHAT, _WHEN)))
        return f"{clause} in {choose(range(1900, 2020))}."

    return [" ".join(sentence() for _ in range(3)) for _ in range(count)]


def article(texts, title="The state of the harbour", head="", inside=""):
    """`inside` is markup that goes after the second paragraph."""
    body = [f"<p>{text}</p>" for text in texts]
    body.insert(2, inside)
    menu = "".join(f'<li><a href="/{n}">{name}</a></li>' for n, name in enumerate(MENU))
    return f"""<!doctype html><html><head><title>{title} | Gazette</title>{head}</head><body>
    <header class="site-header"><nav><ul class="menu">{menu}</ul></nav></header>
    <main><article class="post"><h1>{title}</h1>
    <div class="post-body wide">{"".join(body)}</div></article></main>
    <footer><p>{FOOTER}</p><a href="/privacy">Privacy policy</a></footer></body></html>"""


def add_pages(client, pages):
    client.call("addPages", [{"url": url, "html": html} for url, html in pages.items()])
