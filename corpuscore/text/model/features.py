"""What the classifier sees of a page: measures and names for each block and group."""

import re
from dataclasses import dataclass
from zlib import crc32

import numpy as np

from corpuscore.text.blocks import (
    CELL,
    LINE,
    Blocks,
    Flags,
    Floats,
    Integers,
    Layout,
    covered,
    lay_out,
    spans,
)
from corpuscore.text.blocks import characters as chars
from corpuscore.text.model.cues import KINDS, find_cues
from corpuscore.text.model.landmarks import Basics, Reals, measure_landmarks

LINKED = 1  # the measure that is the share of words in links
_WORDS_PER_BLOCK = 16
_MARKUP = "link h1 heading bold italic code pre paragraph item cell control".split()  # noqa: SIM905
_USEFUL_ATTRIBUTES = re.compile(
    r' (?:<|(?:class|id|role|itemprop|itemtype|rel|data-testid)="[^"]{0,160}'
    r'|hidden(?==)|aria-hidden(?=="t)|href(?=="#)|style(?=="[^"]{0,200}display: ?none))'
)
_KRDWRD_CLASS = re.compile(r"krdwrd-tag-\w+")


@dataclass(slots=True)
class Features:
    layout: Layout
    sizes: Floats  # of each block, in words
    measures: Floats  # a row for each node
    paths: Integers  # equal for blocks that are reached through the same tags and classes
    name_nodes: Integers  # tag names and the words of classes, as pairs of node and hash
    names: Integers
    word_blocks: Integers  # the opening words of each block, likewise
    words: Integers
    scanned: chars.Words  # all the words of the blocks


def describe(blocks: Blocks, title: str, description: str) -> Features:
    """Compute the features of a page, which must have at least one block."""
    layout = lay_out(blocks)
    count = len(blocks)
    words = chars.scan(blocks.texts)
    name_nodes, names, looks, marked = _names(blocks, layout)
    paths = _paths(layout, looks)
    basics, amounts, traits = _measure_blocks(blocks, words, chars.scan([title, description]))
    sizes = basics.sizes
    landmarks = measure_landmarks(layout, words, basics, marked, blocks.hidden)
    measures = _measure_nodes(layout, sizes, amounts, traits, landmarks, looks, paths)
    places = (
        np.arange(len(words.owners)) - np.searchsorted(words.owners, np.arange(count))[words.owners]
    )
    opening = places < _WORDS_PER_BLOCK
    return Features(
        layout,
        sizes.astype(np.float32),
        measures,
        paths[:count],
        name_nodes,
        names,
        words.owners[opening],
        words.hashes[opening],
        words,
    )


def _names(blocks: Blocks, layout: Layout) -> tuple[Integers, Integers, Integers, Flags]:
    """Return nodes paired with hashes of their tag names and class words, and one hash per node.

    Last comes, for each kind of cue, whether each block lies in an element named with one.
    """
    tags, chosen = blocks.outline.distinct_tags(layout.elements)
    attributes = "".join(_USEFUL_ATTRIBUTES.findall(" <" + " <".join(tags)))
    words = chars.scan(_KRDWRD_CLASS.sub("", attributes).split("<")[1:], camel_case=True)
    owners, hashes, stems = words.owners, words.hashes, words.stems
    if len(words.offsets) != len(tags) + 1:  # an attribute whose name begins with `<`
        owners, hashes = owners[:0], hashes[:0]
    tag_names = np.array([crc32(tag.partition(" ")[0].encode()) for tag in tags])
    lengths = np.bincount(owners, minlength=len(tags))
    picked = spans((np.cumsum(lengths) - lengths)[chosen], lengths[chosen])
    elements = np.arange(len(chosen))
    holders = np.concatenate([elements, np.repeat(elements, lengths[chosen])])
    inline = layout.element_inline[holders]
    nodes = layout.element_nodes[holders]
    names = chars.scramble(np.concatenate([tag_names[chosen], hashes[picked]]) + inline) >> 24

    places, kinds = find_cues(stems[picked])
    places += len(elements)
    starts, ends = layout.starts[nodes[places]], layout.ends[nodes[places]]
    # A wrapper of the whole page often says what the page has: `has-sidebar`, `comments-open`.
    first_h1 = np.flatnonzero(blocks.inside("h1"))[:1].sum()
    is_part = (ends - starts < 0.7 * len(blocks)) & ~((starts < first_h1) & (first_h1 < ends - 3))
    marked = covered(kinds[is_part], starts[is_part], ends[is_part], len(KINDS), len(blocks))

    # Node, name and whether it is inline share one number, so that a plain sort finds the repeats.
    packed = np.sort(nodes << 41 | (names & (1 << 40) - 1) << 1 | inline)
    packed = packed[np.append(True, packed[1:] != packed[:-1])]
    nodes, names, whole = packed >> 41, packed << 23 >> 24, packed & 1 == 0
    looks = np.zeros(len(layout.starts), np.int64)
    np.add.at(looks, nodes[whole], names[whole])
    return nodes, names, looks, marked


def _paths(layout: Layout, looks: Integers) -> Integers:
    mixed = chars.scramble(looks)
    return mixed + chars.scramble(mixed[layout.parents] + layout.depths)


def _measure_blocks(
    blocks: Blocks, words: chars.Words, head: chars.Words
) -> tuple[Basics, Reals, Reals]:
    """Return the blocks' basics, amounts (summed over a group) and traits (averaged over it)."""
    count, outline = len(blocks), blocks.outline
    lengths = np.diff(words.offsets)
    characters = np.bincount(
        np.repeat(np.arange(count) * chars.CLASS_COUNT, lengths) + words.classes,
        minlength=count * chars.CLASS_COUNT,
    ).reshape(count, chars.CLASS_COUNT)
    word_counts = np.bincount(words.owners, minlength=count)
    # Scripts without spaces are sized by their characters, so that a size means the same in all.
    sizes = np.maximum(word_counts - 0.45 * characters[:, chars.WIDE], (lengths - 1) / 12) + 0.1
    per_word = sizes / np.maximum(word_counts, 1)

    def words_with(weights: Floats | Flags) -> Reals:
        return np.asarray(np.bincount(words.owners, weights, count) * per_word)

    node_lengths = np.fromiter(map(len, map(str.strip, blocks.parts)), np.int64) + 1
    firsts = blocks.bounds[:-1]
    scale = sizes / np.add.reduceat(node_lengths, firsts)
    lengths_inside = np.array([*map(outline.inside, _MARKUP)]) * node_lengths
    inside = dict(zip(_MARKUP, np.add.reduceat(lengths_inside, firsts, 1) * scale, strict=True))
    linked = inside["link"] / sizes
    prose = sizes * (1 - linked) * np.clip((sizes - 6) / 14, 0, 1)

    buckets = words.stems >> 40 & 0x3FFF
    listed = np.zeros((2, 0x4000), bool)
    listed[head.owners, head.stems >> 40 & 0x3FFF] = True
    in_title, in_description = (words_with(row.take(buckets)) for row in listed)
    is_prose = (prose / sizes).take(words.owners)
    elsewhere = np.bincount(buckets, is_prose, 0x4000).take(buckets) - is_prose
    frequent = elsewhere > max(3, prose.sum() / 150)

    seen: dict[str, int] = {}
    original = np.array([seen.setdefault(text, n) for n, text in enumerate(blocks.texts)])
    repeats = np.bincount(original, minlength=count)[original]
    is_copy = original != np.arange(count)
    prose *= np.where(is_copy, 0.2, 1)
    last = words.classes[words.offsets[1:] - 2]
    truncated = np.array([text.endswith(("...", "…", "…]", "...]")) for text in blocks.texts])
    title_size = max(np.count_nonzero(head.owners == 0), 1)
    title_match = np.minimum(in_title / per_word / title_size, 1) * in_title / sizes
    headline = title_match * (1 + inside["h1"] / sizes + 0.3 * inside["heading"] / sizes)
    headline += 0.35 * inside["h1"] / sizes

    amounts = [
        prose,
        *inside.values(),
        *(
            characters[:, kind] / lengths * sizes * 3
            for kind in (chars.UPPER, chars.DIGIT, chars.OTHER)
        ),
        *(
            characters[:, kind] * 4
            for kind in (chars.STOP, chars.COMMA, chars.COLON, chars.QUOTE, chars.MONEY, chars.BAR)
        ),
        words_with(words.capitals),
        in_title,
        in_description,
        words_with(frequent),
        words_with((elsewhere > 0.5) & ~frequent),
        sizes * is_copy,
        sizes * (repeats > 1),
        sizes * truncated,
        sizes * (last == chars.STOP),
    ]

    block_of = np.searchsorted(blocks.bounds, outline.starts, "right") - 1

    def elements_before(kind: str) -> Reals:
        return np.log1p(np.bincount(block_of[outline.elements(kind)], minlength=count + 1)[:-1])

    traits = [
        headline,
        title_match,
        linked,
        prose / sizes,
        np.log(sizes + 1) / 2,
        np.log(repeats),
        (inside["h1"] + inside["heading"]) / sizes,
        *(last == kind for kind in (chars.STOP, chars.COLON, chars.QUOTE, chars.DIGIT)),
        words.classes[words.offsets[:-1]] == chars.LOWER,
        words.classes[words.offsets[:-1]] == chars.DIGIT,
        blocks.gaps == LINE,
        np.append(blocks.gaps[1:] == LINE, False),
        blocks.gaps == CELL,
        np.log(np.diff(blocks.bounds)),
        np.log1p(np.bincount(block_of, minlength=count + 1)[:-1]) / 2,
        *(elements_before(kind) for kind in ("link", "image", "control")),
    ]
    return Basics(sizes, prose, linked, headline, in_title), np.array(amounts), np.array(traits)


def _measure_nodes(
    layout: Layout,
    sizes: Reals,
    amounts: Reals,
    traits: Reals,
    landmarks: Reals,
    looks: Integers,
    paths: Integers,
) -> Floats:
    """Return a row of measures for each node. A group's come from sums over its blocks."""
    starts, ends, parents = layout.starts, layout.ends, layout.parents
    own, count = np.vstack([sizes, amounts, traits, landmarks]), layout.block_count
    running = np.zeros((len(own), count + 1))
    own.cumsum(axis=1, out=running[:, 1:])
    of_groups = running.take(ends[count:], axis=1) - running.take(starts[count:], axis=1)
    sums = np.concatenate([own, of_groups], axis=1)
    size, prose, held = sums[0], sums[1], ends - starts
    page_size, page_prose = running[0, -1], running[1, -1] + 1

    before = running[:2].take(starts, axis=1)
    words_before, prose_before = before
    headline = int(np.argmax(traits[0]))
    has_headline = float(traits[0, headline] > 0.3)
    from_headline = (before - running[:2, headline, None]) * has_headline

    # The group whose own paragraphs hold the most prose is usually the body of an article.
    direct = np.bincount(parents[: layout.block_count], amounts[0], len(starts))
    near = direct + np.bincount(parents, direct, len(starts)) / 2
    core = int(np.argmax(near))
    before_core = np.maximum(words_before[core] - words_before - size, 0)
    after_core = np.maximum(words_before - words_before[core] - size[core], 0)

    _, twin_sets = np.unique(chars.scramble(looks) + parents, return_inverse=True)
    _, path_sets = np.unique(paths, return_inverse=True)
    others = [
        np.log1p(size) / 2,
        np.log1p(prose) / 2,
        np.log(held) / 2,
        np.log1p(np.bincount(parents, minlength=len(starts))),
        np.sqrt(size / page_size),
        prose / page_prose,
        size / size[parents],
        prose / (prose[parents] + 1),
        words_before / page_size,
        (words_before + size) / page_size,
        prose_before / page_prose,
        (prose_before + prose) / page_prose,
        starts / layout.block_count,
        (words_before - words_before[parents]) / size[parents],
        starts == starts[parents],
        ends == ends[parents],
        np.log1p(layout.depths),
        ((starts <= headline) & (headline < ends)) * has_headline,
        (ends <= headline) * has_headline,
        *(np.sign(from_headline) * np.log1p(np.abs(from_headline)) / 4),
        direct / (direct.max() + 1),
        near / (near[core] + 1),
        (starts >= starts[core]) & (ends <= ends[core]),
        (starts <= starts[core]) & (ends >= ends[core]),
        np.log1p(before_core) / 4,
        np.log1p(after_core) / 4,
        np.log(np.bincount(twin_sets)[twin_sets]) / 2,
        np.log(np.bincount(path_sets)[path_sets]) / 2,
        np.bincount(path_sets, prose)[path_sets] / page_prose,
        np.full(len(starts), np.log(page_prose) / 4),
    ]
    shares = np.minimum(sums[1 : 1 + len(amounts)] / size, 2)
    means = sums[1 + len(amounts) :] / held
    # A stored model reads as many measures as it was trained on, so new ones go last.
    rows = [shares, means[: len(traits)], *others, means[len(traits) :]]
    return np.vstack(rows, dtype=np.float32).T
