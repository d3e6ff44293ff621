"""Reading and writing the rows of cleaned pages."""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import func, select

from corpuscore.memory.transaction import Transaction, among
from corpuscore.text.duplicates import Fingerprint, update_duplicates
from corpuscore.text.records import Cleaned, Failure, PageText, TextIndex
from corpuscore.text.schema import texts


def load_texts(reader: Transaction, page_ids: Iterable[int]) -> dict[int, PageText]:
    prose = func.coalesce(texts.c.prose, texts.c.main).label("prose")
    query = select(*texts.c[:-1], prose).where(texts.c.page_id.in_(among(page_ids)))
    return {text.page_id: text for text in reader.objects(query, PageText).decode()}


def save_texts(
    writer: Transaction,
    index: TextIndex | None,
    new: Sequence[tuple[PageText, Any]],
    gone: Sequence[int] = (),
) -> list[int]:
    """Write texts and tell the index. Gives the pages whose main text is not what it was."""
    old = load_texts(writer, [*gone, *(text.page_id for text, _ in new)])
    added = [(text, prepared) for text, prepared in new if old.get(text.page_id) != text]
    lost = [page_id for page_id in gone if page_id in old]
    writer.execute(texts.delete().where(texts.c.page_id.in_(among(lost))))
    writer.write_rows(
        "INSERT OR REPLACE INTO texts VALUES {}",
        [
            (t.page_id, t.language, t.date, t.title, t.main, None if t.prose == t.main else t.prose)
            for t, _ in added
        ],
    )
    replaced = [text.page_id for text, _ in added if text.page_id in old]
    if index and (added or lost):
        index.update(writer, [old[page_id] for page_id in lost + replaced], added)
    return lost + [
        t.page_id for t, _ in added if t.page_id not in old or old[t.page_id].main != t.main
    ]


def save_results(
    writer: Transaction,
    index: TextIndex | None,
    results: Sequence[Cleaned | Failure],
    gone: Sequence[int] = (),
) -> None:
    cleaned = {result.text.page_id: result for result in results if isinstance(result, Cleaned)}
    failures = [result for result in results if isinstance(result, Failure)]
    changed = save_texts(
        writer,
        index,
        [(result.text, result.prepared) for result in cleaned.values()],
        [*gone, *(failure.page_id for failure in failures)],
    )
    prints = [
        Fingerprint(page_id, result.digest, result.sketch)
        for page_id in changed
        if (result := cleaned.get(page_id)) and result.text.main
    ]
    update_duplicates(writer, changed, prints)
    writer.write_rows(
        "UPDATE sources SET pending = 0, error = column2, language = column3, date = column4,"
        " words = column5, main_doubt = column6, prose_doubt = column7"
        " FROM (VALUES {}) WHERE page_id = column1",
        [(failure.page_id, failure.reason, *[None] * 5) for failure in failures]
        + [
            (page_id, None, c.text.language, c.text.date, c.words, c.main_doubt, c.prose_doubt)
            for page_id, c in cleaned.items()
        ],
    )
