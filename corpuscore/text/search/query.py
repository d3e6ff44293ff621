"""The query language. What a user types is parsed here, and never reaches FTS5 as it is."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from corpuscore.errors import InvalidInput, LimitExceeded, quoted
from corpuscore.text.words import LONGEST_WORD, Matcher, fold, fts_text, has_unspaced, tokens_of

MAX_CHARACTERS, MAX_WORDS, MAX_NESTING = 5000, 300, 8

_QUOTES = '"“”„«»＂「」'
_PIECE = re.compile(
    rf"(?P<minus>[-−－](?=[^\s)-]))?(?P<body>[{_QUOTES}][^{_QUOTES}]*[{_QUOTES}]\*?"
    rf"|[()（）{_QUOTES}]|[^\s()（）{_QUOTES}]+)"
)
# Hebrew abbreviations have a quotation mark before their last letter.
_GERSHAYIM = re.compile('(?<=[א-ת])["״](?=[א-ת](?![א-ת]))')
_SYNTAX = re.compile(
    rf"(?:^|[\s(-])[{_QUOTES}].*[{_QUOTES}]|^[{_QUOTES}]|[\s)](?:AND|OR|NOT)[\s(]|^NOT\s|\s[-−－][\w(]",
    re.DOTALL,
)


@dataclass(frozen=True)
class Phrase:
    """One or more words in a row. With `is_prefix`, the last is the start of a word."""

    tokens: tuple[str, ...]
    is_prefix: bool = False
    is_quoted: bool = False
    written: str | None = None
    """The folded text to find, if its punctuation counts, as in a concordance of `C++`."""

    def expression(self) -> str:
        return f'"{fts_text(list(self.tokens))}"' + "*" * self.is_prefix


@dataclass
class Combination:
    """Parts joined by `operator`, less the pages that any of `without` matches."""

    operator: str
    parts: list["Query"] = field(default_factory=list)
    without: list["Query"] = field(default_factory=list)


Query = Phrase | Combination
Spellings = Callable[[Phrase], list[Phrase]]


def has_syntax(text: str) -> bool:
    """Whether it quotes a phrase or has an operator, rather than being just some words."""
    return _SYNTAX.search(text.strip()) is not None


def matcher_of(phrases: Iterable[Phrase]) -> Matcher:
    """Return what finds these phrases in a text."""
    forms: tuple[list[str], list[str]] = ([], [])
    runs = []
    for phrase in dict.fromkeys(phrases):
        if phrase.written or len(phrase.tokens) == 1:
            forms[phrase.is_prefix].append(phrase.written or phrase.tokens[0])
        else:
            runs.append((phrase.tokens, phrase.is_prefix))
    return Matcher(*forms, runs)


def parse_query(text: str) -> Query:
    if len(text) > MAX_CHARACTERS:
        raise LimitExceeded(f"A query may have {MAX_CHARACTERS:,} characters at most.")
    pieces = list(_pieces(text))
    phrases = [piece for piece in pieces if isinstance(piece, Phrase)]
    if not phrases:
        raise InvalidInput(f"The query {quoted(text)} has no word to search for.")
    if sum(len(phrase.tokens) for phrase in phrases) > MAX_WORDS:
        raise LimitExceeded(f"A query may have {MAX_WORDS} words at most.")
    pieces.reverse()
    query = _alternatives(pieces, 0)
    if pieces:
        raise InvalidInput("The query closes a parenthesis that it did not open.")
    return query


def expression(query: Query, spellings: Spellings) -> str:
    """Return the query in FTS5's syntax."""
    if isinstance(query, Phrase):
        return f"({' OR '.join(phrase.expression() for phrase in spellings(query))})"
    wanted = f" {query.operator} ".join(expression(part, spellings) for part in query.parts)
    unwanted = " OR ".join(expression(part, spellings) for part in query.without)
    return f"(({wanted}) NOT ({unwanted}))" if unwanted else f"({wanted})"


def wanted_phrases(query: Query) -> list[Phrase]:
    """Return the phrases that are not negated."""
    if isinstance(query, Phrase):
        return [query]
    return list(dict.fromkeys(found for part in query.parts for found in wanted_phrases(part)))


def all_phrases(query: Query) -> list[Phrase]:
    if isinstance(query, Phrase):
        return [query]
    return [phrase for part in query.parts + query.without for phrase in all_phrases(part)]


def misplaced_star(word: str) -> InvalidInput:
    return InvalidInput(f"In {quoted(word)}, * can only stand at the end, as in climat*.")


def _pieces(text: str) -> Iterator[Phrase | str]:
    for found in _PIECE.finditer(_GERSHAYIM.sub("'", text)):
        body = {"（": "(", "）": ")"}.get(found["body"], found["body"])
        if body in _QUOTES and len(body) == 1:
            raise InvalidInput("The query opens a quotation mark and does not close it.")
        piece = body if body in ("(", ")", "AND", "OR", "NOT") else _phrase(body)
        if piece:
            yield from ("NOT", piece) if found["minus"] else (piece,)


def _phrase(text: str) -> Phrase | None:
    is_quoted = text[0] in _QUOTES
    folded = " ".join(fold(text).split())
    stem = folded.rstrip(f"*{_QUOTES} ")
    tokens = tuple(tokens_of(stem))
    if tokens and "*" in stem:
        raise misplaced_star(text)
    if any(len(token) > LONGEST_WORD for token in tokens):
        raise LimitExceeded(f"A word may have {LONGEST_WORD} characters at most.")
    if not tokens:
        return None
    return Phrase(tokens, "*" in folded and not has_unspaced(tokens[-1]), is_quoted)


def _alternatives(pieces: list[Phrase | str], depth: int) -> Query:
    """Parse operands joined by OR. `pieces` is a stack, with the next one at its end."""
    parts = [_conjunction(pieces, depth)]
    while pieces and pieces[-1] == "OR":
        pieces.pop()
        parts.append(_conjunction(pieces, depth))
    return parts[0] if len(parts) == 1 else Combination("OR", parts)


def _conjunction(pieces: list[Phrase | str], depth: int) -> Query:
    group = Combination("AND")
    while True:
        if pieces and pieces[-1] == "NOT":
            pieces.pop()
            group.without.append(_operand(pieces, depth))
        else:
            group.parts.append(_operand(pieces, depth))
        if not pieces or pieces[-1] in ("OR", ")"):
            break
        if pieces[-1] == "AND":
            pieces.pop()
    if not group.parts:
        raise InvalidInput("NOT needs something to take pages from, as in: energy NOT nuclear.")
    return group if group.without or len(group.parts) > 1 else group.parts[0]


def _operand(pieces: list[Phrase | str], depth: int) -> Query:
    piece = pieces.pop() if pieces else None
    if isinstance(piece, Phrase):
        return piece
    if piece != "(":
        place = f"before {piece}" if piece else "at its end"
        raise InvalidInput(
            f"The query lacks a word {place}. To find AND, OR or NOT, write it in lower case."
        )
    if depth == MAX_NESTING:
        raise LimitExceeded(f"A query may nest parentheses {MAX_NESTING} deep at most.")
    inner = _alternatives(pieces, depth + 1)
    if not pieces:
        raise InvalidInput("The query opens a parenthesis and does not close it.")
    pieces.pop()
    return inner
