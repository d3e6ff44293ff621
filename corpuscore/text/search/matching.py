"""Finding whole words in a text, in any letter case, with their places in the text as written."""

from collections.abc import Iterable, Iterator

from corpuscore.text.search.words import fold, fold_in_place, is_letter_at

Span = tuple[int, int]


class Matcher:
    """`forms` and `prefixes` are folded. Of overlapping finds the first wins, then the longest."""

    def __init__(self, forms: Iterable[str], prefixes: Iterable[str] = ()) -> None:
        self._wanted = [
            (form, is_letter_at(form, 0), is_letter_at(form, len(form) - 1), is_prefix)
            for is_prefix, listed in ((False, forms), (True, prefixes))
            for form in sorted(set(listed))
            if form
        ]

    def may_be_in(self, text: str) -> bool:
        """Quick, and never wrong when it says no."""
        folded = fold(text)
        return any(wanted[0] in folded for wanted in self._wanted)

    def spans(self, text: str) -> list[Span]:
        if not self.may_be_in(text):
            return []
        folded, starts, ends = fold_in_place(text)
        found = self.spans_in_folded(folded)
        return (
            [(starts[start], ends[end - 1]) for start, end in found] if starts and ends else found
        )

    def spans_in_folded(self, folded: str) -> list[Span]:
        kept: list[Span] = []
        for start, end in sorted(self._all_finds(folded), key=lambda span: (span[0], -span[1])):
            if not kept or start >= kept[-1][1]:
                kept.append((start, end))
        return kept

    def _all_finds(self, folded: str) -> Iterator[Span]:
        for form, begins_with_letter, ends_with_letter, is_prefix in self._wanted:
            start = folded.find(form)
            while start >= 0:
                end = start + len(form)
                if not (begins_with_letter and is_letter_at(folded, start - 1)):
                    while is_prefix and ends_with_letter and is_letter_at(folded, end):
                        end += 1
                    if not (ends_with_letter and is_letter_at(folded, end)):
                        yield start, end
                start = folded.find(form, start + 1)
