"""Converts the XLSForm workbook on standard input with pyxform, and prints one JSON object.

Arguments: the folder that holds pyxform, the form's ID if its settings give none, and ".xlsx" or
".xls". Satchel carries this script inside itself, and ends it if it takes too long.
"""

import collections
import io
import json
import re
import resource
import sys
from collections.abc import Iterable
from typing import Any

MOST_MEMORY = 2 << 30
MOST_OUTPUT = 200 << 20
# The sheets that pyxform reads. A sheet's header is its first row with one of these headings.
KEY_HEADINGS = {
    "survey": {"type"},
    "choices": {"list_name", "list name"},
    "external_choices": {"list_name", "list name"},
    "osm": {"list_name", "list name"},
    "entities": {"list_name", "list name", "dataset"},
    "settings": {"form_id", "form_title", "version", "id_string", "default_language"},
}


def rows_by_name(survey: list[dict[str, Any]]) -> dict[str, int]:
    """The row of each question. A name that several rows have is left out."""
    rows: dict[str, list[int]] = {}
    for number, cells in enumerate(survey, start=2):
        for heading, text in cells.items():
            is_end = str(cells.get("type", "")).startswith(("end ", "end_"))
            if heading.lower() == "name" and not is_end:
                rows.setdefault(str(text), []).append(number)
    return {name: numbers[0] for name, numbers in rows.items() if len(numbers) == 1}


def rows_by_type(survey: list[dict[str, Any]]) -> dict[str, int]:
    """The first row of each type, since pyxform names an unknown type and not its row."""
    numbered = reversed(list(enumerate(survey, start=2)))
    return {str(cells.get("type")): number for number, cells in numbered}


def placed(message: str, rows: dict[str, int]) -> dict[str, str]:
    """A message of pyxform's, with its sheet and row set apart."""
    words = " ".join(message.split())
    sheet = re.search(r"[Oo]n the '?(survey|choices|settings|entities|external_choices)\b", words)
    sheet_name = sheet[1] if sheet else "survey"
    if row := re.search(r"\[row : (\d+)\] ?", words):
        return {"field": f"sheet {sheet_name}, row {row[1]}", "reason": words.replace(row[0], "", 1)}
    named = [rows[name] for name in re.findall(r"['\"]([\w. -]+)['\"]", words) if name in rows]
    if named and sheet_name == "survey":
        return {"field": f"sheet survey, row {named[0]}", "reason": words}
    return {"field": f"sheet {sheet_name}" if sheet else "", "reason": words}


def texts_by_sheet(workbook: bytes, file_type: str) -> dict[str, Iterable[list[str]]]:
    """The rows of each sheet, with every cell as pyxform spells it."""
    import openpyxl
    import xlrd
    from pyxform.xls2json_backends import xls_value_to_unicode, xlsx_value_to_str

    def old_rows(sheet: Any, date_mode: int) -> Iterable[list[str]]:
        for row in sheet.get_rows():
            yield [xls_value_to_unicode(cell.value, cell.ctype, date_mode) for cell in row]

    def new_rows(sheet: Any) -> Iterable[list[str]]:
        # Some programs write a range that leaves cells out.
        sheet.reset_dimensions()
        for row in sheet.iter_rows(values_only=True):
            yield ["" if value is None else xlsx_value_to_str(value) for value in row]

    if file_type == ".xls":
        old = xlrd.open_workbook(file_contents=workbook)
        return {sheet.name: old_rows(sheet, old.datemode) for sheet in old.sheets()}
    new = openpyxl.load_workbook(io.BytesIO(workbook), read_only=True, data_only=True)
    return {sheet.title: new_rows(sheet) for sheet in new.worksheets}


def records(name: str, texts: Iterable[list[str]]) -> tuple[list[str], list[dict[str, str]]]:
    """A sheet's headings and rows. pyxform's own reader takes a title for the headings, and stops
    in silence at a long run of empty rows or columns."""
    rows = {
        number: {column: text.strip() for column, text in enumerate(row) if text.strip()}
        for number, row in enumerate(texts, start=1)
        if any(text.strip() for text in row)
    }
    headers = (
        number
        for number, row in rows.items()
        if KEY_HEADINGS[name] & {text.lower() for text in row.values()}
    )
    header = next(headers, min(rows, default=1))
    headings = {column: re.sub(" +", " ", text) for column, text in rows.get(header, {}).items()}
    for heading, count in collections.Counter(headings.values()).items():
        if count > 1:
            raise ValueError(f"On the '{name}' sheet, two columns have the heading {heading}.")
    below = {
        number: {headings[column]: text for column, text in row.items() if column in headings}
        for number, row in rows.items()
        if number > header and headings.keys() & row.keys()
    }
    # pyxform counts rows from 2, so empty ones keep the numbers in its messages right.
    is_numbered = name in ("survey", "choices")
    numbers = range(2, max(below, default=1) + 1) if is_numbered else below.keys()
    return list(headings.values()), [below.get(number, {}) for number in numbers]


def definition(workbook: bytes, file_type: str) -> dict[str, Any]:
    """The workbook as pyxform takes it."""
    sheets = texts_by_sheet(workbook, file_type)
    result: dict[str, Any] = {"sheet_names": list(sheets)}
    for title, texts in sheets.items():
        name = "survey" if len(sheets) == 1 else title.strip().lower()
        if name in KEY_HEADINGS:
            headings, result[name] = records(name, texts)
            result[f"{name}_header"] = [dict.fromkeys(headings)] if headings else []
    return result


def converted(workbook: bytes, fallback_id: str, file_type: str) -> dict[str, Any]:
    """What Satchel's Pyxform.swift reads."""
    try:
        from pyxform.xls2xform import convert
    except (ImportError, SyntaxError, TypeError):
        # The last two come from a Python that is too old for it.
        return {"unavailable": True}
    survey: list[dict[str, Any]] = []
    try:
        sheets = definition(workbook, file_type)
        survey = [dict(cells) for cells in sheets.get("survey", [])]
        result = convert(sheets | {"fallback_form_name": fallback_id})
    except MemoryError:
        return {"error": placed(f"It takes over {MOST_MEMORY >> 30} GB of memory to convert.", {})}
    except Exception as error:  # noqa: BLE001 - a damaged workbook can raise anything.
        message = str(error) or "It cannot be read as a workbook."
        is_of_type = "question type" in message
        return {"error": placed(message, (rows_by_type if is_of_type else rows_by_name)(survey))}
    rows = rows_by_name(survey)
    return {
        "xform": result.xform,
        "itemsets": result.itemsets,
        "warnings": [placed(warning, rows) for warning in result.warnings],
        "rows": rows,
    }


def lower_limit(kind: int, most: int) -> None:
    """Never raises one that is already lower."""
    present = resource.getrlimit(kind)[0]
    if present == resource.RLIM_INFINITY or present > most:
        resource.setrlimit(kind, (most, most))


def main() -> None:
    """Limits this process before it reads anything."""
    folder, fallback_id, file_type = sys.argv[1:]
    lower_limit(resource.RLIMIT_AS, MOST_MEMORY)
    lower_limit(resource.RLIMIT_FSIZE, MOST_OUTPUT)
    sys.path.insert(0, folder)
    # xlrd prints its remarks on a workbook.
    output, sys.stdout = sys.stdout.buffer, sys.stderr
    result = converted(sys.stdin.buffer.read(), fallback_id, file_type)
    output.write(json.dumps(result, ensure_ascii=False).encode(errors="replace"))
    output.flush()


main()
