"""Creation rules. The default rule has the empty prefix."""

from corpuscore.api.call import Call
from corpuscore.api.registry import method
from corpuscore.lru import Rule, lru_to_url, parse_prefix
from corpuscore.memory import curation
from corpuscore.memory.draft import Draft
from corpuscore.memory.history import reshape
from corpuscore.shapes.entities import CreationRule, RuleEffect


@method("getRules", "read", "rules list")
def get_rules(call: Call) -> list[CreationRule]:
    """List the creation rules, the default one first."""
    with call.memory.reading() as reader:
        rules = sorted(reader.rules.rules.items())
    return [CreationRule(key, rule, lru_to_url(key) if key else None) for key, rule in rules]


@method("addRule", "write", "rules add")
def add_rule(call: Call, prefix: str, rule: Rule) -> RuleEffect:
    """Add or replace the creation rule at a prefix, and apply it to known pages at once.

    `rule` is `domain`, `subdomain`, `page`, `subdomain-N`, `path-N`, `prefix+N` or
    `{"regex": "..."}`.
    """
    place = _place(prefix)

    def edit(draft: Draft) -> Draft:
        curation.add_rule(draft, place, rule)
        return draft

    return curation.rule_effect(reshape(call.memory, call.author, "add_rule", edit), place, rule)


@method("previewRule", "read", "rules preview")
def preview_rule(call: Call, prefix: str, rule: Rule) -> RuleEffect:
    """Show what `addRule` would move, changing nothing."""
    place = _place(prefix)
    with call.memory.reading() as reader:
        curation.add_rule(draft := Draft(reader), place, rule)
        draft.settle()
        return curation.rule_effect(draft, place, rule)


@method("removeRule", "write", "rules remove")
def remove_rule(call: Call, prefix: str) -> list[CreationRule]:
    """Remove a creation rule, and return the rest. The web entities that it made stay.

    The default rule goes back to `domain`.
    """
    place = _place(prefix)
    reshape(call.memory, call.author, "remove_rule", lambda d: curation.remove_rule(d, place))
    return get_rules(call)


def _place(prefix: str) -> str:
    return parse_prefix(prefix) if prefix.strip() else ""
