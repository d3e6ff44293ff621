"""What import-linter cannot see."""

import re
from importlib.util import find_spec
from pathlib import Path

import corpuscore
from corpuscore.trackers.owners import THIRD_PARTY_WEB
from corpuscore.ui import STATIC
from tests.support.chromium import lacking

SOURCE = Path(corpuscore.__file__).parent


def named_in_sql(*tables):
    pattern = re.compile(rf"\b(FROM|JOIN|INTO|UPDATE) ({'|'.join(tables)})\b")
    files = (path for path in SOURCE.rglob("*.py") if "node_modules" not in path.parts)
    return {str(f.parent.relative_to(SOURCE)) for f in files if pattern.search(f.read_text())}


def test_no_sql_outside_their_packages_names_the_page_tables():
    assert named_in_sql("fetches", "short_links", "versions", "sightings") == {
        "memory/pages",
        "memory/schema",
    }
    assert named_in_sql("pages", "page_links") <= {
        "memory",
        "memory/graph",
        "memory/pages",
        "memory/schema",
    }


def test_a_wheel_takes_every_file_of_the_packages_but_the_source_of_the_ui():
    if not find_spec("hatchling") or not (STATIC / "index.html").exists():
        lacking("This needs the extra `dev` and a built UI.")
    from hatchling.builders.wheel import WheelBuilder

    from hatch_build import BUILT

    root = SOURCE.parent
    builder = WheelBuilder(str(root))
    with builder.config.set_build_data({"artifacts": BUILT, "force_include": {}}):
        taken = {root / each.distribution_path for each in builder.recurse_included_files()}
    ui = STATIC.parent
    folders = [*(path for path in SOURCE.iterdir() if path != ui), STATIC, root / "crawler"]
    paths = [ui / "__init__.py", *folders, *(path for each in folders for path in each.rglob("*"))]
    is_litter = re.compile(r"(^|/)(__pycache__|\.)").search
    wanted = {p for p in paths if p.is_file() and not is_litter(p.relative_to(root).as_posix())}
    assert THIRD_PARTY_WEB in wanted
    assert taken == wanted
