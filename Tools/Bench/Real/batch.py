"""`batch.py FORM.xml IN.jsonl` prints a table's answers as a batch.

Calculations are left out, since some depend on the day, and so are the names of files.
"""

import json
import sys
from typing import Any
from xml.etree import ElementTree

binds = ElementTree.parse(sys.argv[1]).findall(".//{*}bind")
untyped = {
    bind.attrib["nodeset"].rpartition("/")[2]
    for bind in binds
    if "calculate" in bind.attrib or bind.get("type") == "binary"
}


def typed(record: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in record.items() if key not in untyped}


with open(sys.argv[2]) as table:
    for line in table:
        report = json.loads(line, object_hook=typed)
        print(json.dumps({"form": report["formId"], "answers": report["payload"]}))
