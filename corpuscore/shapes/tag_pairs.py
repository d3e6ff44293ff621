r"""Tags as `CATEGORY=VALUE`, in a URL or an option. In a category, `=` is `\=` and `\` is `\\`."""

import re
from collections.abc import Iterable

_CATEGORY = re.compile(r"(?:\\[\\=]|[^=])*")


def read_tag_pairs(pairs: Iterable[str]) -> dict[str, list[str]]:
    """A category with no value gets an empty list."""
    tags: dict[str, list[str]] = {}
    for pair in pairs:
        written = _CATEGORY.findall(pair)[0]
        category, value = re.sub(r"\\([\\=])", r"\1", written), pair[len(written) + 1 :]
        tags.setdefault(category, []).extend([value] if value else [])
    return tags


def tag_pair(category: str, value: str) -> str:
    return re.sub(r"[\\=]", r"\\\g<0>", category) + "=" + value
