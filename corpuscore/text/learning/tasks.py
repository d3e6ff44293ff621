"""What annotation asks of the worker processes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from corpuscore.errors import Conflict
from corpuscore.shapes.text import Block, Mode, ModelScore, Tag
from corpuscore.text import votes
from corpuscore.text.blocks import Floats, parse, split_blocks
from corpuscore.text.cleaning import krdwrd
from corpuscore.text.cleaning.merging import aligned_tags
from corpuscore.text.cleaning.page import OUTPUT_OF, SAY_OF_TREES, Page
from corpuscore.text.cleaning.preview import preview
from corpuscore.text.cleaning.tasks import open_page
from corpuscore.text.learning.examples import targets_from_tags
from corpuscore.text.learning.fitting import Example, adapt
from corpuscore.text.learning.shingles import f1
from corpuscore.text.model import Model, shipped_model
from corpuscore.text.model.network import MAIN, PROSE, chances
from corpuscore.text.records import PageToClean

_FOLDS = 4
_LEAST_OFFSET = -4

TaggedPage = tuple[PageToClean, Mode, list[Tag]]


def show_blocks(
    body: PageToClean, mode: Mode, weights: bytes | None
) -> tuple[str | None, str, list[Block]]:
    """Return the page's title, its safe HTML and the model's verdict on each block."""
    page = open_page(body, weights)
    wanted = page.chances(mode).tolist()
    verdicts = zip(page.blocks.texts, page.tags(mode), wanted, strict=True)
    blocks = [Block(text, tag, round(chance, 3)) for text, tag, chance in verdicts]
    return page.metadata().title, preview(page.blocks), blocks


def block_texts(body: PageToClean) -> list[str]:
    return split_blocks(parse(body.html.text())).texts


def read_submission(body: PageToClean, tagged_html: str) -> tuple[list[str], list[Tag]]:
    """Return the texts of a stored page's blocks, and the tags that a KrdWrd file gives them."""
    blocks, submission = split_blocks(parse(body.html.text())), split_blocks(parse(tagged_html))
    tags = aligned_tags(blocks, submission, "The tagged file")
    return blocks.texts, krdwrd.tags_of_blocks(blocks, tags)


def write_submission(body: PageToClean, tags: list[Tag]) -> str:
    page = Page(body.html.text())
    _check(page, body, tags)
    return page.tagged_html(tags)


def train(
    annotated: Sequence[TaggedPage], others: Sequence[PageToClean]
) -> tuple[bytes, list[ModelScore]]:
    """Adapt the shipped model. Each page is scored by a model that did not see it."""
    pages = [open_page(body, None) for body, _, _ in annotated]
    for page, (body, _, tags) in zip(pages, annotated, strict=True):
        _check(page, body, tags)
    examples = [
        _example(page, targets_from_tags(tags, mode))
        for page, (_, mode, tags) in zip(pages, annotated, strict=True)
    ]
    unannotated = (Page(body.html.text()) for body in others if not body.html.is_document)
    rehearsed = [_example(page, {}) for page in unannotated if 0 < len(page.blocks) < 1000]
    page_ids = sorted({body.page_id for body, _, _ in annotated})
    folds = [page_ids.index(body.page_id) % _FOLDS for body, _, _ in annotated]

    def taught_by(chosen: Sequence[int]) -> Model:
        model = adapt(shipped_model(), [examples[number] for number in chosen], rehearsed)
        return _with_corrections(model, [(pages[n], *annotated[n]) for n in chosen])

    held_out = {
        fold: taught_by([number for number, own in enumerate(folds) if own != fold])
        for fold in (set(folds) if len(page_ids) > 1 else ())
    }
    scores = []
    for mode in OUTPUT_OF:
        chosen = [(one, fold) for one, fold in zip(annotated, folds, strict=True) if one[1] == mode]
        if chosen:
            shipped = fmean(_score(shipped_model(), *one) for one, _ in chosen)
            trained = [_score(held_out[fold], *one) for one, fold in chosen if held_out]
            cross_validated = round(fmean(trained), 4) if trained else None
            scores.append(ModelScore(mode, len(chosen), round(shipped, 4), cross_validated))
    return taught_by(range(len(pages))).to_bytes(), scores


def _with_corrections(
    model: Model, annotated: list[tuple[Page, PageToClean, Mode, list[Tag]]]
) -> Model:
    """Have a model remember people's majority wherever it or the shipped one is wrong."""
    balance, disputed = Counter[int](), set[int]()
    for shipped, body, mode, tags in annotated:
        keys, wanted = shipped.correction_keys(mode), np.isin(tags, votes.KEPT[mode])
        decided = np.not_equal(tags, votes.TIE)
        for page in shipped, Page(body.html.text(), model, body.template):
            disputed.update(keys[:, decided & (page.kept(mode) != wanted)].ravel().tolist())
        balance.update(keys[:, decided & wanted].ravel().tolist())
        balance.subtract(keys[:, decided & ~wanted].ravel().tolist())
    kept, dropped = ([key for key in disputed if balance[key] * sign > 0] for sign in (1, -1))
    return replace(model, kept=np.array(kept, np.int64), dropped=np.array(dropped, np.int64))


def _example(page: Page, targets: dict[int, Floats]) -> Example:
    """Make an example. A mode without targets gets the shipped model's, so it does not drift."""
    others = set(OUTPUT_OF.values()) - targets.keys()
    odds = page.log_odds.copy()
    # The networks have the lesser say on prose, so they must learn to outvote the trees.
    odds[:, PROSE] = page.prose_odds / (1 - SAY_OF_TREES)
    offsets = odds - page.network_odds
    # To outweigh a repeated block's, it would have to be far too sure of all that is like it.
    if MAIN in targets:
        offsets[(targets[MAIN] > 0.5) & (offsets[:, MAIN] < _LEAST_OFFSET), MAIN] = _LEAST_OFFSET
    return Example(
        site="",
        features=page.features,
        targets=targets,
        guessed={output: chances(odds[:, output]) for output in others},
        offsets=offsets,
    )


def _score(model: Model, body: PageToClean, mode: Mode, tags: list[Tag]) -> float:
    """Return the model's F1 on a page, without the blocks on which the annotators tied."""
    page = Page(body.html.text(), model, body.template)
    gold = page.blocks.join(tag in votes.KEPT[mode] for tag in tags)
    return f1(gold, page.blocks.join(page.kept(mode) & np.not_equal(tags, votes.TIE)))


def _check(page: Page, body: PageToClean, tags: list[Tag]) -> None:
    if len(tags) != len(page.blocks):
        raise Conflict(f"The tags of {body.html.url} no longer fit its blocks. Annotate it again.")
