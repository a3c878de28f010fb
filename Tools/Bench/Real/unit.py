"""The unit that real forms are timed in: `unit.py IN.jsonl OUT.csv` flattens one into the other."""

import csv
import json
import sys
from typing import Any


def flatten(record: dict[str, Any], prefix: str, row: dict[str, Any]) -> dict[str, Any]:
    for key, value in record.items():
        if isinstance(value, dict):
            flatten(value, f"{prefix}{key}.", row)
        else:
            row[prefix + key] = json.dumps(value) if isinstance(value, list) else value
    return row


with open(sys.argv[1]) as source, open(sys.argv[2], "w", newline="") as target:
    rows = [flatten(json.loads(line), "", {}) for line in source]
    writer = csv.DictWriter(target, list({name: None for row in rows for name in row}))
    writer.writeheader()
    writer.writerows(rows)
