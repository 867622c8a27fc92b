"""Tables as people save them: any separator, a title above the header, empty rows, or XLSX."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal
from zipfile import BadZipFile, ZipFile

from recommender.messages import gettext as _
from recommender.readers.base import MAX_RECORD_BYTES, MEGABYTE, RefusedError, Source
from recommender.spelling import title_key

MAX_UNPACKED_WORKBOOK_BYTES = 1024 * MEGABYTE
_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 30
_WORKBOOK = re.compile(r"\.xls[xm]$", re.IGNORECASE)

Row = tuple[int, list[str]]
IsHeader = Callable[[list[str]], bool]


@dataclass
class Table:
    """`columns` are the headings without case, accents, spaces or punctuation."""

    source: Source
    headings: list[str]
    _rows: Iterator[Row]

    @property
    def columns(self) -> list[str]:
        return list(map(title_key, self.headings))

    def rows(self) -> Iterator[tuple[str, list[str]]]:
        """Each row that is not empty, with its place, at least as long as the header."""
        for line, cells in self._rows:
            if any(map(str.strip, cells)) and cells != self.headings:
                yield self.source.at(line), cells + [""] * (len(self.headings) - len(cells))

    def overflows(self, cells: list[str]) -> bool:
        return any(map(str.strip, cells[len(self.headings) :]))


def is_workbook(name: str) -> bool:
    return bool(_WORKBOOK.search(name))


def find_table(source: Source, is_header: IsHeader, *, quoted: bool = True) -> Table | None:
    """The table whose header `is_header` accepts. Of several readings, the widest."""
    tables = []
    for rows in _sheets(source) if is_workbook(source.name) else _readings(source, quoted):
        for _line, cells in islice(rows, _ROWS_ABOVE_HEADER):
            if is_header(list(map(title_key, cells))):
                tables.append(Table(source, cells, rows))
                break
    if len(tables) > 1 and is_workbook(source.name):
        raise RefusedError(
            _("Several sheets of %(name)s hold such a table. Save each as a file of its own.")
            % {"name": source.name}
        )
    return max(tables, key=lambda table: len(table.headings), default=None)


def read_columns(source: Source, wanted: tuple[str, ...]) -> Iterator[tuple[str, list[str]]]:
    """The place and the wanted cells of each row, for tables in which every row must be right."""
    details = {"name": source.name, "columns": ", ".join(wanted)}
    table = find_table(source, lambda columns: set(wanted) <= set(columns))
    if table is None:
        raise RefusedError(_("%(name)s has no header row with the columns %(columns)s.") % details)
    if any(table.columns.count(column) > 1 for column in wanted):
        raise RefusedError(_("%(name)s has one of the columns %(columns)s twice.") % details)
    positions = list(map(table.columns.index, wanted))
    for where, cells in table.rows():
        if table.overflows(cells):
            raise RefusedError(f"{where}: {too_many_cells()}")
        yield where, [cells[position].strip() for position in positions]


def too_many_cells() -> str:
    return _("The row has more cells than the header. Put quotes round cells with separators.")


def _readings(source: Source, quoted: bool) -> Iterator[Iterator[Row]]:
    csv.field_size_limit(MAX_RECORD_BYTES)
    for separator in _SEPARATORS:
        yield _delimited(source, separator, quoted)


def _delimited(source: Source, separator: str, quoted: bool) -> Iterator[Row]:
    quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    lines = (match[0] for match in re.finditer(r".*\n|.+", source.text))
    reader = csv.reader(lines, delimiter=separator, quoting=quoting, skipinitialspace=True)
    first_line = 1
    try:
        for cells in reader:
            yield first_line, cells
            first_line = reader.line_num + 1
    except csv.Error as error:
        raise RefusedError(f"{source.at(first_line)}: {error}") from None


def _sheets(source: Source) -> Iterator[Iterator[Row]]:
    from openpyxl import load_workbook

    try:
        file = io.BytesIO(source.data)
        if sum(part.file_size for part in ZipFile(file).infolist()) > MAX_UNPACKED_WORKBOOK_BYTES:
            raise RefusedError(
                _("%(name)s is too large unpacked. Save it as CSV.") % {"name": source.name}
            )
        sheets = load_workbook(file, read_only=True, data_only=True).worksheets
    except (BadZipFile, KeyError, SyntaxError) as error:
        raise RefusedError(
            _("%(name)s is not a readable workbook: %(why)s.") % {"name": source.name, "why": error}
        ) from None
    for sheet in sheets:
        sheet.reset_dimensions()  # Many programs state them wrongly, which would cut rows off.
        rows = enumerate(sheet.iter_rows(values_only=True), 1)
        yield ((line, ["" if cell is None else str(cell) for cell in row]) for line, row in rows)
