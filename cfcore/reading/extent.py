"""How far a workbook's cells reach, found without opening it.

The workbook library makes room for every cell up to the farthest one, so one stray cell in a file of 5 kB can
take gigabytes. Its own limit, 100 million cells, is too high for a small server.
"""

import io
import re
import struct
import zipfile
from xml.parsers import expat

from cfcore.errors import RatingsError
from cfcore.messages import say
from cfcore.reading.limits import MAX_WORKBOOK_CELLS, check_cells, check_unpacked_size

ZIP_SIGNATURE = b"PK\x03\x04"  # xlsx and ods
XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"

# A DIMENSIONS record: type, length, first row, row count, first column, column count, and two zeros.
_XLS_DIMENSIONS = re.compile(rb"\x00\x02\x0e\x00..\x00\x00(..[\x00\x01]\x00).\x00(.[\x00\x01])\x00\x00", re.DOTALL)
# A cell with content, such as <c r="B7">. One that is only formatted ends in "/>".
_XLSX_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]+)(\d+)["'][^<>/]*>""")


def check_extent(data: bytes) -> None:
    check_cells(_xls_cells(data) if data.startswith(XLS_SIGNATURE) else _zipped_cells(data), MAX_WORKBOOK_CELLS)


def _xls_cells(data: bytes) -> int:
    sizes = (struct.unpack("<IH", rows + columns) for rows, columns in _XLS_DIMENSIONS.findall(data))
    return sum(rows * columns for rows, columns in sizes)


def _zipped_cells(data: bytes) -> int:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_unpacked_size(sum(part.file_size for part in archive.infolist()))
        names = archive.namelist()
        if "content.xml" in names:
            return _OdsExtent(archive.read("content.xml")).cells
        if "xl/workbook.xml" in names:
            return sum(_xlsx_cells(archive.read(name)) for name in names if name.endswith(".xml"))
    raise RatingsError(say("This is a zip archive, but no xlsx or ods workbook. Unpack it, or save it as xlsx or CSV."))


def _xlsx_cells(xml: bytes) -> int:
    height, letters = 0, set()
    for cell in _XLSX_CELL.finditer(xml):
        letters.add(cell[1])
        height = max(height, int(cell[2]))
    return height * max(map(_column_number, letters), default=0)


def _column_number(letters: bytes) -> int:
    """A is 1, Z is 26, AA is 27."""
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


class _OdsExtent:
    """In ods a row or cell says how often it repeats. Empty ones pad every sheet to its edge, and do not count."""

    def __init__(self, xml: bytes) -> None:
        self.cells = self.earlier_sheets = self.row = self.column = self.width = 0
        parser = expat.ParserCreate()
        parser.StartElementHandler = self.enter
        parser.Parse(xml, True)

    def enter(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self.earlier_sheets, self.row, self.width = self.cells, 0, 0
        elif tag == "table:table-row":
            self.row += int(attributes.get("table:number-rows-repeated", 1))
            self.column = 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self.column += int(attributes.get("table:number-columns-repeated", 1))
            if any(name.startswith("office:") or name == "table:formula" for name in attributes):
                self.width = max(self.width, self.column)
                self.cells = self.earlier_sheets + self.row * self.width
