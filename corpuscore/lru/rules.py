"""Creation rules: which prefix a new page's web entity gets."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple

import re2

from corpuscore.errors import InvalidInput, quoted
from corpuscore.lru.domains import domain_prefix
from corpuscore.lru.spelling import spellings
from corpuscore.lru.stems import ancestors, as_prefix, count_stems, first_stems, head_of
from corpuscore.shapes.rules import RegexRule, Rule

MAX_REGEX_LENGTH = 2000
_PRESET = re.compile(
    r"(domain|subdomain|page|accounts)|(subdomain-|path-|prefix\+)([1-9][0-9]?)"
).fullmatch
# `/@name` is an account anywhere. `/~name` is one at universities and on hosts of home pages.
_HANDLE = re.compile(r"p:(?:@|%40)\w[\w.@%:-]*\|").match
_HOME_FOLDER = re.compile(r"p:~\w[\w.-]*\|").match
_HAS_HOME_FOLDERS = re.compile(
    r"\|h:(?:edu|ac|uni|univ|university|(?:uni|univ|tu|fu|hu|u|ens)-[^|]+|cs|maths?|people|staff"
    r"|users?|members?|(?:web)?homes?|homepages?|pages|perso|personal|pagesperso|usuarios)\|"
).search
# Servers of the fediverse are often named after their software, and have other forms too.
_IS_FEDERATED = re.compile(
    r"\|h:(?:masto|mastodon[^|]*|mstdn|toot|pleroma|misskey|friendica|lemmy|peertube|tube|social)\|"
).search
_FEDERATED = re.compile(r"p:(?:users|u|a|accounts|c|video-channels|profile)\|p:[^|]+\|").match
# Given a page's LRU and the spelling of the rule's prefix that it lies under: a prefix, or "".
RuleMatcher = Callable[[str, str], str]


class Proposal(NamedTuple):
    prefix: str
    rule_prefix: str | None  # None where `domain` stood in


class _Compiled(NamedTuple):
    prefix: str
    match: RuleMatcher
    reads_path: bool


class RuleSet:
    """An unchanging set of rules, keyed by their prefixes. The default rule's prefix is empty."""

    def __init__(self, rules: Mapping[str, Rule | None], base: "RuleSet | None" = None) -> None:
        """With a `base`, `rules` are changes to it, where None removes a rule. The rules that
        stay are not compiled again."""
        self.rules: dict[str, Rule] = base.rules.copy() if base else {}
        self._by_spelling: dict[str, _Compiled] = base._by_spelling.copy() if base else {}
        # A head stays here when its rule goes, which only costs its pages a shortcut.
        self._heads_with_path_rules: set[str] = (
            base._heads_with_path_rules.copy() if base else set()
        )
        for prefix, rule in rules.items():
            if rule is None:
                self._remove(prefix)
            else:
                self._add(prefix, rule)
        self._default = _compile("", self.rules.get("", "domain"))
        self._by_host = lru_cache(maxsize=1 << 16)(self._propose_by_host)
        self._finds_accounts = "accounts" in self.rules.values()

    def written_prefix(self, prefix: str) -> str | None:
        """Return the prefix, as it was written, of the rule on any spelling of this one."""
        if not prefix:
            return ""
        compiled = self._by_spelling.get(prefix)
        return compiled.prefix if compiled else None

    def propose(self, lru: str) -> Proposal:
        """Return the longest prefix that the rules give a page, which is at least its domain."""
        if not (self._finds_accounts and _may_be_account(lru)) and (
            proposal := self._by_host(head_of(lru))
        ):
            return proposal
        return self._longest(lru, self._above(lru))

    def treats_alike(self, head: str, lrus: list[str]) -> bool:
        """Return whether these pages of one host are sure to get the same proposal."""
        if self._finds_accounts and _may_be_account("".join(lrus)):
            return False
        return self._by_host(head) is not None

    def _add(self, prefix: str, rule: Rule) -> None:
        self.rules[prefix], compiled = rule, _compile(prefix, rule)
        for spelling in spellings(prefix) if prefix else ():
            self._by_spelling[spelling] = compiled
            if spelling != head_of(spelling):
                self._heads_with_path_rules.add(head_of(spelling))

    def _remove(self, prefix: str) -> None:
        self.rules.pop(prefix, None)
        for spelling in spellings(prefix) if prefix else ():
            if self.written_prefix(spelling) == prefix:
                del self._by_spelling[spelling]

    def _propose_by_host(self, head: str) -> Proposal | None:
        """Return the proposal for a host's pages other than accounts, or None if paths matter."""
        above = self._above(head)
        if head in self._heads_with_path_rules or any(rule.reads_path for rule in above):
            return None
        if self._finds_accounts and _IS_FEDERATED(head):
            return None
        return self._longest(head, above)

    def _above(self, lru: str) -> dict[_Compiled, str]:
        """Each rule above an LRU, with the longest of its spellings that the LRU lies under."""
        found = {self._default: ""}
        for spelling in ancestors(lru):
            if rule := self._by_spelling.get(spelling):
                found[rule] = spelling
        return found

    @staticmethod
    def _longest(lru: str, above: dict[_Compiled, str]) -> Proposal:
        best = Proposal(domain_prefix(lru), None)
        for rule, spelling in above.items():
            prefix = rule.match(lru, spelling)
            if len(prefix) > len(best.prefix):
                best = Proposal(prefix, rule.prefix)
        return best


@lru_cache(maxsize=1 << 12)
def _compile(prefix: str, rule: Rule) -> _Compiled:
    if isinstance(rule, RegexRule):
        return _Compiled(prefix, _regex_matcher(prefix, rule.regex), True)
    preset = _PRESET(rule)
    if not preset:
        raise InvalidInput(
            f"{quoted(rule)} is not a rule. Use domain, subdomain, page, accounts, subdomain-N,"
            ' path-N, prefix+N (N from 1 to 99) or {"regex": "..."}.'
        )
    kind, count = preset[1] or preset[2], int(preset[3] or 0)
    matchers: dict[str, RuleMatcher] = {
        "domain": lambda lru, _: "",  # it always competes, so there is nothing to add
        "subdomain": lambda lru, _: head_of(lru),
        "page": lambda lru, _: as_prefix(lru),
        "accounts": lambda lru, _: _account(lru),
        "subdomain-": lambda lru, _: _extended(domain_prefix(lru), count, lru, "h:"),
        "path-": lambda lru, _: _extended(head_of(lru), count, lru, "p:"),
        "prefix+": lambda lru, spelling: _extended(spelling, count, lru, ""),
    }
    return _Compiled(prefix, matchers[kind], kind in ("page", "path-", "prefix+"))


def _may_be_account(lru: str) -> bool:
    return "@" in lru or "~" in lru or "%40" in lru


def _account(lru: str) -> str:
    """Return the prefix of the account that a page is in, by the forms that many hosts share."""
    head = head_of(lru)
    if head == lru:
        return ""
    found = _HANDLE(lru, len(head)) or (_HAS_HOME_FOLDERS(head) and _HOME_FOLDER(lru, len(head)))
    found = found or (_IS_FEDERATED(head) and _FEDERATED(lru, len(head)))
    return lru[: found.end()] if found else ""


def _extended(start: str, count: int, lru: str, kind: str) -> str:
    """`start` plus the next `count` stems of `lru`, if it has that many of this kind."""
    end = len(start)
    for _ in range(count):
        if end == len(lru) or not lru.startswith(kind, end):
            return ""
        end = lru.index("|", end) + 1
    return as_prefix(lru[:end])


def _regex_matcher(written: str, regex: str) -> RuleMatcher:
    pattern = _compile_regex(regex)
    if not pattern.groups:
        raise InvalidInput("The rule's regular expression needs a group (...) for the new prefix.")
    written_head, other_group = head_of(written), pattern.groupindex.get("account", 1)

    def match(lru: str, spelling: str) -> str:
        found = pattern.match(seen := written + lru[len(spelling) :])
        if not found:
            return ""
        start, end = found.span(1 if found.start(1) >= 0 else other_group)
        if start != 0 or not end:
            return ""
        if "|" not in (seen[end - 1], seen[end : end + 1]):
            return ""
        count = count_stems(seen[: end - 1]) + 1
        if count >= count_stems(written_head):
            count += count_stems(spelling) - count_stems(written)  # a www more or less
        return as_prefix(first_stems(lru, count))

    return match


@lru_cache(maxsize=1 << 10)
def _compile_regex(regex: str) -> re.Pattern[str]:
    """Compile a user's regular expression with RE2, whose time is linear whatever it says."""
    if len(regex) > MAX_REGEX_LENGTH:
        raise InvalidInput(f"A regular expression may have {MAX_REGEX_LENGTH} characters at most.")
    options = re2.Options()
    options.log_errors = False
    try:
        pattern: re.Pattern[str] = re2.compile(regex, options)
    except UnicodeError:
        raise InvalidInput(f"{quoted(regex)} is not valid Unicode.") from None
    except re2.error as error:
        cause = error.args[0].decode(errors="replace")
        raise InvalidInput(f"{quoted(regex)} is not a regular expression: {cause}.") from None
    return pattern
