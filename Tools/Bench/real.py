"""Helps to time a published form.

real.py phone FORM_FOLDER COUNT    writes that many submissions into ./phone
real.py batch FORM_FOLDER IN.jsonl prints a table's answers as a batch
real.py unit IN.jsonl OUT.csv      the peer: flattens JSON Lines into CSV
"""

import csv
import json
import random
import re
import string
import sys
import uuid
from pathlib import Path
from typing import Any
from xml.etree import ElementTree


def write_phone(folder: Path, count: int) -> None:
    """JavaRosa's whole interviews, each with other words wherever it made some up."""
    form = (folder / "form.xml").read_text()
    interviews = [(folder / name).read_text() for name in ("2.xml", "3.xml")]
    chance = random.Random(1)
    made_up = [
        sorted({word for word in re.findall(r">([a-z]{5,})<", xml) if word not in form})
        for xml in interviews
    ]
    for number in range(count):
        xml = interviews[number % 2]
        for word in made_up[number % 2]:
            xml = xml.replace(word, "".join(chance.choices(string.ascii_lowercase, k=len(word))))
        instance = Path(f"phone/instances/{number:06}")
        instance.mkdir(parents=True)
        xml = re.sub("uuid:[^<]*", f"uuid:{uuid.uuid4()}", xml)
        (instance / f"{instance.name}.xml").write_text(xml)


def print_batch(folder: Path, lines: Path) -> None:
    """Calculations are left out, since some depend on the day."""
    binds = ElementTree.parse(folder / "form.xml").findall(".//{*}bind[@calculate]")
    calculated = {bind.attrib["nodeset"].rpartition("/")[2] for bind in binds}

    def typed(record: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in record.items() if key not in calculated}

    for line in lines.read_text().splitlines():
        answers = json.loads(line, object_hook=typed)["payload"]
        print(json.dumps({"form": folder.name, "answers": answers}))


def flatten(record: dict[str, Any], prefix: str, row: dict[str, Any]) -> dict[str, Any]:
    for key, value in record.items():
        if isinstance(value, dict):
            flatten(value, f"{prefix}{key}.", row)
        else:
            row[prefix + key] = json.dumps(value) if isinstance(value, list) else value
    return row


def write_table(lines: Path, table: Path) -> None:
    with lines.open() as source, table.open("w", newline="") as target:
        rows = [flatten(json.loads(line), "", {}) for line in source]
        writer = csv.DictWriter(target, list({name: None for row in rows for name in row}))
        writer.writeheader()
        writer.writerows(rows)


if sys.argv[1] == "phone":
    write_phone(Path(sys.argv[2]), int(sys.argv[3]))
elif sys.argv[1] == "batch":
    print_batch(Path(sys.argv[2]), Path(sys.argv[3]))
else:
    write_table(Path(sys.argv[2]), Path(sys.argv[3]))
