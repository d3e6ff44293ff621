"""The language of a text, as an ISO 639-1 code."""

from functools import cache
from typing import Any

_SAMPLE = 160
# In log-likelihood. It settles short texts, and is nothing against a full paragraph.
_BENEFIT_OF_THE_DOUBT = 12


def detect_language(text: str, declared: str = "") -> str | None:
    """The text decides, since many pages declare their theme's language. None without letters."""
    if len(text) > 3 * _SAMPLE:
        step = len(text) // 3
        text = " ".join(text[n * step + step // 3 :][:_SAMPLE] for n in range(3))
    if not any(map(str.isalpha, text)):
        return None
    scores = dict(_identifier().rank(text))
    favourite = {"nb": "no", "iw": "he"}.get(declared, declared)
    if favourite in scores:
        scores[favourite] += _BENEFIT_OF_THE_DOUBT
    scores["en"] += _BENEFIT_OF_THE_DOUBT / 3
    return str(max(scores, key=scores.__getitem__))


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    identifier.set_languages([label for label in identifier.labels if len(label) == 2])
    return identifier
