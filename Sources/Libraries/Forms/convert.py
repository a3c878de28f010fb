"""Converts the XLSForm workbook on standard input with pyxform, and prints one JSON object.

Arguments: the folder that holds pyxform, the form's ID if its settings give none, and ".xlsx" or
".xls". Satchel carries this script inside itself, and ends it if it takes too long.
"""

import dataclasses
import json
import re
import resource
import sys
from typing import Any

MOST_MEMORY = 2 << 30
MOST_OUTPUT = 200 << 20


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


def converted(workbook: bytes, fallback_id: str, file_type: str) -> dict[str, Any]:
    """What Satchel's Pyxform.swift reads."""
    try:
        from pyxform.xls2json_backends import get_xlsform
        from pyxform.xls2xform import convert
    except (ImportError, SyntaxError, TypeError):
        # The last two come from a Python that is too old for it.
        return {"unavailable": True}
    survey: list[dict[str, Any]] = []
    try:
        sheets = dataclasses.asdict(get_xlsform(workbook, file_type))
        survey = [dict(cells) for cells in sheets["survey"] or []]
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
