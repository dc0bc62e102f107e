"""Text files and workbooks as numbered rows of cells. What the cells mean is left to `cells`."""

import csv
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from xml.etree.ElementTree import ParseError

import charset_normalizer

from subspace_lab.data.dataset import DataError
from subspace_lab.data.files import reading
from subspace_lab.data.files.cells import HEAD, Row, read_cells
from subspace_lab.data.files.reading import Contents, Options, listed

SEPARATORS = ["\t", ";", "|", ",", " "]  # the comma comes late, as it may be a decimal mark
UNICODE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
WINDOWS = ["cp1252", "cp1250", "cp1251", "cp932", "gb18030", "cp949"]


def _lines(path: Path, encoding: str) -> Iterator[str]:
    try:
        with path.open(encoding=encoding) as file:
            yield from (line.removeprefix("\ufeff") for line in file)
    except (UnicodeError, LookupError) as error:
        raise DataError(f"It cannot be read as {encoding} ({error}). Name its encoding with --encoding.") from None


def _separator(lines: Iterator[str]) -> str:
    """What most lines use, so that a title has no say."""
    sniffer, votes = csv.Sniffer(), Counter[str]()
    sniffer.preferred = SEPARATORS
    for line in islice((line for line in lines if re.search(r"\d", line)), 30):
        with suppress(csv.Error):
            votes[sniffer.sniff(re.sub(r'"[^"]*"|[\'"]', "x", line[:2000].strip()), "".join(SEPARATORS)).delimiter] += 1
    if not votes:
        raise DataError("It holds no samples: no row has numbers and a class. If it should, name the --separator.")
    return votes.most_common(1)[0][0]


def _text_rows(path: Path, encoding: str, separator: str) -> Iterator[Row]:
    lines = (line.strip() + "\n" if separator == " " else line for line in _lines(path, encoding))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            yield reader.line_num, [*cells]
    except csv.Error as error:
        raise DataError(f"Row {reader.line_num} cannot be read ({error}). Is a quotation mark left open?") from None


def read_text(path: Path, options: Options) -> Contents:
    reading.check_bytes(path.stat().st_size)
    numeric = (line for line in _lines(path, "latin-1") if re.search(r"\d", line))  # digits show in any encoding
    if not options.subsample and next(islice(numeric, reading.MAX_SAMPLES + HEAD, None), None):
        raise reading.too_many_samples()
    if not (encoding := options.encoding):
        # A table of numbers has too few words to rank the plausible encodings by, so the commonest one wins.
        matches = charset_normalizer.from_path(path, cp_isolation=UNICODE + WINDOWS)
        plausible = {name for match in matches for name in match.could_be_from_charset}
        if not (encoding := next((name for name in UNICODE + WINDOWS if name in plausible), "")):
            raise DataError("Its text encoding is not recognised. Name it with --encoding, such as utf-8 or cp1252.")
    named = {"tab": "\t", "\\t": "\t", "space": " "}.get(options.separator.lower(), options.separator)
    if len(separator := named or _separator(_lines(path, encoding))) != 1 or separator in '"\r\n':
        raise DataError(f"--separator {separator!r} is not possible: use one character, 'tab' or 'space'.")
    contents = read_cells(partial(_text_rows, path, encoding, separator), options, separator)
    if not options.encoding and encoding in WINDOWS:
        contents.notes.append(f"The text was read as {encoding}. If names look wrong, set --encoding.")
    return contents


def read_workbook(path: Path, options: Options) -> Contents:
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            reading.check_bytes(sum(member.file_size for member in archive.infolist()))
        with (
            warnings.catch_warnings(action="ignore"),  # of styles and extensions, which hold no data
            closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as book,
        ):

            def rows(name: str) -> Iterator[Row]:
                book[name].reset_dimensions()  # some programs record a wrong size
                for number, cells in enumerate(book[name].values, 1):
                    yield number, [c if type(c) in (int, float) else "" if c is None else str(c) for c in cells]

            names = [sheet.title for sheet in book.worksheets]
            if options.sheet:
                wanted = [name for name in names if name.strip().casefold() == options.sheet.strip().casefold()]
            else:
                numeric = (any(type(c) is not str for _, cells in islice(rows(n), HEAD) for c in cells) for n in names)
                wanted = [name for name, has_numbers in zip(names, numeric) if has_numbers] or names
            if len(wanted) != 1:
                raise DataError(f"Choose one of its sheets with --sheet: {listed(wanted or names)}.")
            contents = read_cells(partial(rows, wanted[0]), options, separator="")
    except (zipfile.BadZipFile, KeyError, ParseError, EOFError) as error:
        raise DataError(f"It is not a readable workbook ({error}). Save it again as .xlsx or .csv.") from None
    contents.notes += [f"Read the sheet {wanted[0]!r} of {listed(names)}."] * (len(names) > 1)
    return contents
