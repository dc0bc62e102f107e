"""A text file, packed or not, as bytes, as lines, or as numbered rows of cells."""

import csv
import gzip
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from subspace_lab.data.dataset import DataError
from subspace_lab.data.files import reading
from subspace_lab.data.files.cells import Row

UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
CODE_PAGES = ["cp1252", "cp1251", "cp932", "gb18030"]  # cp1250 would claim French text, and cp949 would claim 25°C
ASCII_CELLS = rb"(?<=[\n\t,;])[ -~\r\n\t]*[\n\t,;]"


def unpacked(path: Path, most: int | None = None) -> bytes:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    with opener(path, "rb") as file, reading.refusing(f"{path.suffix} file"):
        raw = file.read(most or reading.MAX_BYTES + 1)
    reading.check_bytes(len(raw))
    return raw


def find_encoding(raw: bytes, notes: list[str]) -> str:
    import chardet

    words = re.sub(ASCII_CELLS, b"", raw)  # or the numbers would drown the few accents
    found = chardet.detect(words, max_bytes=len(raw) + 1, include_encodings=UNICODE + CODE_PAGES, compat_names=False)
    if not found["encoding"]:
        raise DataError("It does not look like text. If it is, name its --encoding, such as utf-8 or cp1252.")
    if found["encoding"] in CODE_PAGES:
        notes.append(f"The text was read as {found['encoding']}. If names look wrong, set --encoding.")
    return found["encoding"]


def lines(raw: bytes, encoding: str) -> Iterator[str]:
    try:
        yield from (line.removeprefix("\ufeff") for line in io.TextIOWrapper(io.BytesIO(raw), encoding))
    except (UnicodeError, LookupError) as error:
        raise DataError(f"It cannot be read as {encoding} ({error}). Name its encoding with --encoding.") from None


def find_separator(raw: bytes, encoding: str) -> str:
    import clevercsv

    filled = (line[:2000].strip(" \n") for line in lines(raw, encoding) if line.strip())
    top = list(islice(filled, 60))
    sample = "\n".join(top[len(top) // 2 :])  # so that titles have no say
    sample = re.sub("['\0]", "", sample)  # an apostrophe quotes nothing, as in O'Neil
    if re.search(r"[\t;|]\S", sample):  # beside these separators, 1,5 is a number
        sample = re.sub(r"(\d),(\d)", r"\1.\2", sample)
    dialect = clevercsv.Sniffer().sniff(sample, delimiters="\t;|, ")
    if not dialect or not dialect.delimiter:
        raise DataError("Its columns cannot be told, so no samples were read. Name the --separator.")
    if dialect.delimiter == "," and all(re.match(r"-?\d+,\d+ ", line) for line in sample.splitlines()):  # 1,5 a
        raise DataError("Its commas may separate columns or be decimal marks. Name the --separator.")
    return dialect.delimiter


def rows(raw: bytes, encoding: str, separator: str) -> Iterator[Row]:
    tidy = (line.strip() + "\n" if separator == " " else line for line in lines(raw, encoding))
    reader, number = csv.reader(tidy, delimiter=separator, skipinitialspace=True), 1
    try:
        for cells in reader:
            if reader.line_num > number and any(_holds_rows(cell, separator, len(cells)) for cell in cells):
                raise csv.Error("a cell runs on into the next rows")
            yield Row(number, cells)
            number = reader.line_num + 1
    except csv.Error as error:
        raise DataError(f"Row {number} cannot be read ({error}). Is a quotation mark left open?") from None


def _holds_rows(cell: str, separator: str, width: int) -> bool:
    """Tells rows that a stray quotation mark has swallowed from a remark of several lines."""
    return cell.count(separator) >= width - 1 and bool(re.search(r"\n.*\d", cell))
