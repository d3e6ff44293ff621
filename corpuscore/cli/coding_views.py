"""How people are shown codebooks, codings and the history."""

from collections.abc import Callable, Sequence
from typing import Any

from corpuscore.cli.output import cell, print_section, print_table, printable
from corpuscore.shapes.coding import Codebook, CodedEntity, Coding, CodingResults
from corpuscore.shapes.history import Step
from corpuscore.shapes.results.showing import cut

_LONGEST_VALUE = 60


def print_coding(coding: Coding) -> None:
    lines: list[tuple[str, Any]] = [
        ("coding", f"{coding.name} ({'closed' if coding.closed_at else 'open'})"),
        ("category", coding.category),
        ("values", list(coding.codebook.values)),
        ("coded", _progress(coding)),
    ]
    if coding.already_tagged:
        lines.append(("tagged before", f"{coding.already_tagged:,}, which coders could look up"))
    if measured := coding.reliability:
        interval = (
            "" if measured.low is None else f" (95%: {measured.low:.3f} to {measured.high:.3f})"
        )
        by_value = {value: _alpha(a) for value, a in measured.by_value.items() if a is not None}
        lines += [
            ("alpha", _alpha(measured.alpha) + interval),
            ("by value", by_value or None),
            ("unanimous", f"{measured.unanimous:,} of {measured.entities:,}"),
        ]
    print_table(None, lines)


def print_results(results: CodingResults) -> None:
    print_coding(coding := results.coding)
    rows = [
        [each.name, *map(_answer, map(each.answers.get, coding.coders)), _state(each), each.tags]
        for each in sorted(results.entities, key=lambda e: (e.is_settled, e.agreed is not None))
    ]
    print_section("Answers:", ["web entity", *map(printable, coding.coders), "state", "tag"], rows)


def _answer(values: list[str] | None) -> list[str] | str | None:
    return "(none)" if values == [] else values


def _state(entity: CodedEntity) -> str:
    if entity.lru is None:
        return "gone"
    return "settled" if entity.is_settled else "to decide" if entity.agreed is None else "agreed"


def _alpha(alpha: float | None) -> str:
    return "undefined" if alpha is None else f"{alpha:.3f}"


def _progress(coding: Coding) -> str:
    return ", ".join(f"{coder} {done}/{coding.entities}" for coder, done in coding.coders.items())


def _print_codings(codings: Sequence[Coding]) -> None:
    rows = [
        [c.name, c.category, _alpha(c.reliability.alpha) if c.reliability else "open", _progress(c)]
        for c in codings
    ]
    print_table(["name", "category", "alpha", "coded"], rows)


def _print_codebooks(codebooks: Sequence[Codebook]) -> None:
    for each in codebooks:
        takes = "one value" if each.single else "several values"
        print(printable(f"{each.category} ({takes}) {each.description}".rstrip()))
        print_table(None, [["", *pair] for pair in each.values.items()] or [["", "(any value)"]])


def _print_steps(steps: Sequence[Step]) -> None:
    rows: list[list[Any]] = []
    for step in steps:
        rows.append([step.id, step.summary, step.undone, step.author, step.at])
        lines = [
            f"{change.name}, {change.field}: {_short(change.before)} -> {_short(change.after)}"
            for change in step.changes
        ]
        if lines and (more := step.total_changes - len(lines)):
            lines.append(f"... and {more:,} more")
        rows += [["", f"  {line}", "", "", ""] for line in lines]
    print_table(["id", "summary", "undone", "author", "at"], rows)


def _short(value: str | list[str] | None) -> str:
    return cut(cell(value or "(none)"), _LONGEST_VALUE)


LISTS: dict[type, Callable[[Any], None]] = {
    Codebook: _print_codebooks,
    Coding: _print_codings,
    Step: _print_steps,
}
