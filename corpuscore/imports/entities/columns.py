"""What each column of a table holds."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from corpuscore.errors import InvalidInput, quoted
from corpuscore.imports.entities.headers import (
    DERIVED,
    EXPECTED_NAMES,
    MEASURED,
    NAMES,
    Rows,
    header_row,
    marked_category,
)
from corpuscore.imports.formats import has_address, is_explicit
from corpuscore.shapes.entities import STATUSES
from corpuscore.shapes.exchange import ImportColumn, ImportOptions, Role
from corpuscore.tables import Grid, plain_name

_ROWS_SAMPLED = 200


class TableLayout(NamedTuple):
    """A table's rows and the role of each column. With no `places`, every cell is an address."""

    header: list[str]
    places: dict[Role, int]
    categories: dict[int, str]
    rows: Rows
    notes: list[str]

    @property
    def marks_tags(self) -> bool:
        return any(map(marked_category, self.header))

    def with_categories(self, known: list[str]) -> "TableLayout":
        """Respell tag categories like the corpus: `TYPE` becomes `Type`, if nothing else fits."""
        twins: dict[str, set[str]] = {}
        for name in (*known, *self.categories.values()):
            twins.setdefault(name.casefold(), set()).add(name)
        respelled = {}
        for at, name in self.categories.items():
            others = twins[name.casefold()] - {name}
            is_twin = name not in known and len(others) == 1 and others.issubset(known)
            is_twin = is_twin and others.isdisjoint(self.categories.values())
            respelled[at] = others.pop() if is_twin else name
        return self._replace(categories=respelled)

    def columns(self) -> list[ImportColumn]:
        roles: dict[int, Role] = dict.fromkeys(self.categories, "tag")
        roles |= {place: role for role, place in self.places.items()}
        names = _names(self.header, self.rows) if self.places else ["1"]
        otherwise: Role = "ignored" if self.places else "url"
        return [ImportColumn(name, roles.get(at, otherwise)) for at, name in enumerate(names)]


def find_layout(grid: Grid, options: ImportOptions) -> TableLayout:
    """Find a table's header, which is empty if it has none, and what each column holds."""
    if not grid.rows:
        raise InvalidInput("The file is empty.")
    named = [options.url_column, options.name_column, options.status_column, options.id_column]
    given = {plain_name(name) for name in [*named, *(options.tag_columns or ())] if name}
    at = header_row(grid.rows, EXPECTED_NAMES | {name for name in given if not name.isdigit()})
    header, rows = ([], grid.rows) if at is None else (grid.rows[at][1], grid.rows[at + 1 :])
    rows = [row for row in rows if row[1] != header and not _is_remark(row[1], header)]
    if not rows and not grid.problems:
        raise InvalidInput("The file has no rows, other than a header or remarks.")
    notes = list(grid.notes)
    if above := [str(line) for line, cells in grid.rows[: at or 0] if any(map(has_address, cells))]:
        notes.append(f"Addresses above the header were left out, on line {', '.join(above)}.")
    if not header and not given and _is_plain_list(rows):
        return TableLayout([], {}, {}, rows, notes)
    columns = _Columns(header, rows)
    columns.assign(options)
    categories = columns.categories(options)
    notes += columns.notes
    if not header and len(columns.names) > len(columns.places) + len(categories):
        notes.append(
            "The table has no header, so some columns were left out. Add one, or give the number"
            " of the name column and of the tag columns."
        )
    if options.update_only:
        notes += columns.leave_out_decisions(options)
    return TableLayout(header, columns.places, categories, rows, notes)


def _is_remark(cells: list[str], header: list[str]) -> bool:
    """Whether a row is a comment, or the line under the header of a table in Markdown."""
    if cells[0].startswith("#"):
        is_named = cells[0][1:2].strip() and any(map(has_address, cells[1:]))  # `#MeToo`, `#1`
        return len(cells) == 1 or not (header or is_named)
    return cells[-1].endswith(("--", "-:")) and not "".join(cells).strip("-:")


def _is_plain_list(rows: Rows) -> bool:
    sample = [[cell for cell in cells if cell] for _, cells in rows[:_ROWS_SAMPLED]]
    wide = [cells for cells in sample if len(cells) > 1]
    return all(has_address(cell) for cells in wide for cell in cells)


def _names(header: list[str], rows: Rows) -> list[str]:
    width = len(header) or max((len(cells) for _, cells in rows[:_ROWS_SAMPLED]), default=0)
    return [header[at] if header and header[at] else str(at + 1) for at in range(width)]


class _Columns:
    def __init__(self, header: list[str], rows: Rows) -> None:
        self.header = header
        self.names = _names(header, rows)
        self.plain = [plain_name(name) for name in self.names]
        self.places: dict[Role, int] = {}
        self._sample = [cells for _, cells in rows[:_ROWS_SAMPLED]]
        self._kept: set[int] = set()
        self._rows = rows
        self._repeats: set[int] = set()
        self.notes: list[str] = []
        # An export of pages: its LRUs are no prefixes, and its other columns no tags.
        self._lists_pages = {"url", "lru"} <= set(self.plain) and "prefixes" not in self.plain
        self._tagged = {
            at: found for at, name in enumerate(header) if (found := marked_category(name))
        }

    def assign(self, options: ImportOptions) -> None:
        chosen: dict[Role, str | None] = {
            "url": options.url_column,
            "name": options.name_column,
            "status": options.status_column,
            "id": options.id_column,
        }
        self.places = {role: self._position_of(name) for role, name in chosen.items() if name}
        self._kept = {self._position_of(name) for name in options.tag_columns or ()}
        if options.url_column and self.plain[self.places["url"]] in NAMES["prefixes"]:
            self.places["prefixes"] = self.places.pop("url")
        elif options.url_column is None and not options.id_column:
            if not self._lists_pages:
                self._find("prefixes")
            if "prefixes" not in self.places:
                self._find_addresses()
        is_export = "prefixes" in self.places
        roles: list[Role] = ["name", "status", "homepage", "start_pages", "notes"]
        if is_export:
            roles += ["lru", "id"]
        if is_export or {"updatedat", "fingerprint"} <= set(self.plain):
            roles += ["created_at", "updated_at", "fingerprint"]
        for role in roles:
            if chosen.get(role) is None:
                self._find(role)
        if options.status_column is None:
            self._check_statuses()
        if self.places.keys().isdisjoint(("url", "prefixes", "id", "name")):
            hint = " If ID holds this corpus's own ids, name it as the id column."
            names = self._quoted_names(range(len(self.names)))
            raise InvalidInput(
                f"No column holds URLs. The columns are {names}."
                + (hint if "id" in self.plain else "")
            )

    def categories(self, options: ImportOptions) -> dict[int, str]:
        if options.tag_columns is not None:
            return {at: self._tagged.get(at, self.names[at]) for at in sorted(self._kept)}
        if self._lists_pages:
            return self._tagged
        derived = DERIVED if "prefixes" in self.places else frozenset()
        if derived and "pagerank" in self.plain:
            derived |= MEASURED
        return self._tagged | {
            at: self.names[at]
            for at in self._unused()
            if self.header and self.header[at] and self.plain[at] not in {"", "id", *derived}
            if not self.plain[at].endswith("technicalinfo")
        }

    def leave_out_decisions(self, options: ImportOptions) -> list[str]:
        """Ignore start pages, and statuses unless an option asks for them. Return notes on it."""
        notes = []
        is_asked = options.status_column or options.status
        if not is_asked and self.places.pop("status", None) is not None:
            notes.append("An update leaves statuses as they are, unless you name their column.")
        if self.places.pop("start_pages", None) is not None:
            notes.append("An update leaves start pages as they are.")
        return notes

    def _unused(self) -> list[int]:
        taken = {*self.places.values(), *self._tagged, *self._kept, *self._repeats}
        return [at for at in range(len(self.names)) if at not in taken]

    def _cells(self, at: int) -> list[str]:
        return [cells[at] for cells in self._sample if at < len(cells) and cells[at]]

    def _find(self, role: Role, among: list[int] | None = None) -> None:
        free = self._unused() if among is None else among
        for name in NAMES[role]:
            found = [at for at in free if self.plain[at] == name]
            if found:
                self.places[role] = self._choose(found)
                self._repeats.update(set(found) - {self.places[role]})
                return

    def _choose(self, namesakes: list[int]) -> int:
        """Choose among columns of one name, as a join of two tables leaves them."""
        first, *others = namesakes
        pairs = (
            (cells[first : first + 1], cells[at : at + 1])
            for at in others
            for _, cells in self._rows
        )
        if all("".join(one) == "".join(other) for one, other in pairs):
            return first
        of_hyphe = [at for at in namesakes if self.names[at].isupper()]
        if len(of_hyphe) == 1 and any(name.startswith("PREFIXES") for name in self.names):
            left_out = self._quoted_names([at for at in namesakes if at not in of_hyphe])
            self.notes.append(
                f"Hyphe's column {self._quoted_names(of_hyphe)} was read, and {left_out}, which"
                " differs from it, was left out."
            )
            return of_hyphe[0]
        raise InvalidInput(
            f"Columns {first + 1} and {others[0] + 1} are both called"
            f" {quoted(self.names[first])}, and differ. Rename one."
        )

    def _find_addresses(self) -> None:
        def mostly(at: int, test: Callable[[str], bool]) -> bool:
            cells = self._cells(at)
            return bool(cells) and 2 * sum(map(test, cells)) >= len(cells)

        labels = NAMES["name"][:-1]
        likely = [
            a for a in self._unused() if mostly(a, has_address) and self.plain[a] not in labels
        ]
        self._find("url", likely)
        if "url" in self.places:
            return
        likely = [at for at in likely if mostly(at, is_explicit)] or likely
        if len(likely) > 1:
            names = self._quoted_names(likely)
            raise InvalidInput(f"Several columns hold URLs: {names}. Name one as the URL column.")
        if likely := likely or [at for at in self._unused() if mostly(at, is_explicit)]:
            self.places["url"] = likely[0]
        else:
            self._find("url", [at for at in self._unused() if self.plain[at] not in NAMES["name"]])

    def _check_statuses(self) -> None:
        """Drop a `status` column that holds no status, and find one that has no header."""
        if "status" in self.places and "prefixes" not in self.places:
            cells = self._cells(self.places["status"])
            if cells and not any(cell.upper() in STATUSES for cell in cells):
                del self.places["status"]
        for at in () if self.header else self._unused():
            values = {cell.upper() for cell in self._cells(at)}
            if values and values <= set(STATUSES):
                self.places.setdefault("status", at)

    def _position_of(self, name: str) -> int:
        for spell in (str, plain_name):
            with suppress(ValueError):
                return [spell(each) for each in self.names].index(spell(name.strip()))
        for at, category in self._tagged.items():
            if plain_name(category) == plain_name(name):
                return at
        if name.isdecimal() and len(name) < 6 and 1 <= int(name) <= len(self.names):
            return int(name) - 1
        raise InvalidInput(
            f"The table has no column {quoted(name)}."
            f" It has {self._quoted_names(range(len(self.names)))}."
        )

    def _quoted_names(self, places: range | list[int]) -> str:
        return ", ".join(quoted(self.names[at], 40) for at in places[:30])
