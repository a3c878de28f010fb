"""`interviews.py FORM_FOLDER COUNT` writes a public form's submissions into ./phone.

They are JavaRosa's whole interviews. Each has other words wherever that made some up, and other
choices wherever no rule reads them.
"""

import random
import re
import string
import sys
import uuid
from pathlib import Path
from xml.etree import ElementTree

folder = Path(sys.argv[1])
form = (folder / "form.xml").read_text()
chance = random.Random(1)


def free_choices() -> dict[str, list[str]]:
    """By the name of each question that only its own bind and control speak of."""
    root = ElementTree.fromstring(form)
    lists = {
        f"instance('{instance.get('id')}')/root/item": [
            name.text or "" for name in instance.findall(".//{*}name")
        ]
        for instance in root.findall(".//{*}instance[@id]")
    }
    constrained = {bind.get("nodeset") for bind in root.findall(".//{*}bind[@constraint]")}
    found = {}
    for question in root.findall(".//{*}select1"):
        path = question.attrib["ref"]
        name = path.rpartition("/")[2]
        itemset = question.find("{*}itemset")
        choices = [] if itemset is None else lists.get(itemset.attrib["nodeset"], [])
        mentions = re.findall(rf"/{re.escape(name)}(?![\w:/])", form)
        if choices and path not in constrained and len(mentions) == 2:
            found[name] = choices
    return found


interviews = [(folder / name).read_text() for name in ("2.xml", "3.xml")]
made_up = {word for word in re.findall(r">([a-z]{5,})<", "".join(interviews)) if word not in form}
free = free_choices()

for number in range(int(sys.argv[2])):
    xml = interviews[number % 2]
    for word in sorted(made_up):
        xml = xml.replace(word, "".join(chance.choices(string.ascii_lowercase, k=len(word))))
    xml = re.sub(
        r"<(\w+)>([^<]+)",
        lambda found: f"<{found[1]}>{chance.choice(free.get(found[1], [found[2]]))}",
        xml,
    )
    instance = Path(f"phone/instances/{number:06}")
    instance.mkdir(parents=True)
    xml = re.sub("uuid:[^<]*", f"uuid:{uuid.uuid4()}", xml)
    (instance / f"{instance.name}.xml").write_text(xml)
