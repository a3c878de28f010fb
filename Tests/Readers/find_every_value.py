"""Looks for every value of phones' XML in Satchel's tables, with readers that are not Satchel's.

Usage: find_every_value.py FORM.xml TABLES SUBMISSION.xml...
TABLES has t.csv, t.xlsx, t.jsonl, t.zip, t.dta and t.sav with their repeats, a t-NAME.geojson for
each place, and view-NAME.json for each view. It prints what it did not find, and how much it did.
"""

import datetime
import json
import re
import subprocess
import sys
import xml.etree.ElementTree as ET
import zipfile
from collections import Counter, namedtuple
from pathlib import Path

import openpyxl
import pandas
import pyreadstat

form_file, tables, *submissions = map(Path, sys.argv[1:])
PARTS = {"lat": "Latitude", "lon": "Longitude", "altitude": "Altitude", "accuracy": "Accuracy"}
# `entry` is such as /house[2]/room[1], and `column` the keys below that.
Answer = namedtuple("Answer", "instance table entry column kind text")


def local(element):
    return element.tag.rpartition("}")[2]


def keys(nodeset):
    return tuple(nodeset.split("/")[2:])


elements = list(ET.parse(form_file).iter())
form_id = next(e for e in elements if local(e) == "instance")[0].get("id")
repeats = [keys(e.get("nodeset")) for e in elements if local(e) == "repeat"]
kinds = {keys(e.get("nodeset")): e.get("type", "string") for e in elements if local(e) == "bind"}
for e in elements:
    if local(e) in ("select", "rank", "select1"):
        kinds[keys(e.get("ref"))] = "string" if local(e) == "select1" else "list"


def answers_in(element, instance, path=(), table=(), entry=""):
    counts = Counter()
    for child in element:
        own = (*path, local(child))
        counts[own] += 1
        if own in repeats:
            inner = f"{entry}/{'/'.join(own[len(table) :])}[{counts[own]}]"
            yield from answers_in(child, instance, own, own, inner)
        elif len(child):
            yield from answers_in(child, instance, own, table, entry)
        elif (child.text or "").strip() and own != ("meta", "instanceID"):
            kind = kinds.get(own, "string")
            yield Answer(instance, table, entry, own[len(table) :], kind, child.text)


answers = []
for file in submissions:
    root = ET.parse(file).getroot()
    answers += answers_in(root, next(e.text for e in root.iter() if local(e) == "instanceID"))
missing = []
found = Counter()


def expect(reader, answer, got, is_right):
    found[reader] += 1
    if not is_right:
        missing.append(f"{reader}: {answer} is {got!r}")


def with_parts(answers):
    for answer in answers:
        if answer.kind != "geopoint":
            yield answer
            continue
        for part, text in zip(PARTS, answer.text.split()):
            yield answer._replace(column=(*answer.column, part), kind="decimal", text=text)


def points(text):
    return [[float(number) for number in point.split()] for point in text.split(";")]


def is_same(answer, got, *, is_typed, has_zones=False, is_rough=False):
    """In a typed format, what the form declares as a number or a time must be one.

    `is_rough` is for pyreadstat, which drops spaces at the end and parts of a second.
    """
    text = answer.text.rstrip() if is_rough else answer.text
    if answer.kind == "list":
        items = json.loads(got) if isinstance(got, str) and got.startswith("[") else got
        return (items.split() if isinstance(items, str) else items) == text.split()
    if answer.kind in ("geotrace", "geoshape"):
        items = json.loads(got) if isinstance(got, str) else got
        return [list(point.values()) for point in items] == points(text)
    if isinstance(got, str):
        must_be_typed = answer.kind in ("int", "decimal", "date", "dateTime", "time")
        return got == text and not (is_typed and must_be_typed)
    if isinstance(got, datetime.time):
        return got.replace(tzinfo=None) == datetime.time.fromisoformat(text).replace(tzinfo=None)
    if isinstance(got, datetime.date):
        right = pandas.Timestamp(text)
        right = right if has_zones and right.tzinfo else right.tz_localize(None)
        return abs(pandas.Timestamp(got) - right) < pandas.Timedelta("1s" if is_rough else "2ms")
    return got is not None and not re.match(r"0\d", text) and float(got) == float(text)


def check(reader, read_table, **options):
    """`read_table` gives a table's rows. The keys must join them."""
    main = read_table(())
    instances = {row["reportId"]: row["instanceId"] for row in main}
    rows = {(row["instanceId"], ""): row for row in main}
    known = set(instances)
    for table in repeats:
        for row in read_table(table):
            assert row["parentKey"] in known, row
            known.add(row["key"])
            rows[instances[row["reportId"]], row["key"].removeprefix(row["reportId"])] = row
    for answer in with_parts(answers):
        row = rows[answer.instance, answer.entry]
        name = ".".join(answer.column)
        got = row.get(f"answers.{name}", row.get(name))
        expect(reader, answer, got, got is not None and is_same(answer, got, **options))


def file_of(table, extension):
    stem = re.sub(r"[^A-Za-z0-9_]+", "-", ".".join(table))[:48]
    return tables / (f"t-{stem}.{extension}" if table else f"t.{extension}")


def read_csv(table):
    text = pandas.read_csv(file_of(table, "csv"), dtype=str, keep_default_na=False)
    typed = pandas.read_csv(file_of(table, "csv"), float_precision="round_trip")
    for name in text:
        if kinds.get(table + tuple(name.split("."))) in ("int", "decimal") and len(text):
            assert pandas.api.types.is_numeric_dtype(typed[name]), name
    return text.map(lambda cell: re.sub(r"^'(?=[-=+@])", "", cell)).to_dict("records")


def read_sheet(table):
    headings, *rows = book.worksheets[2 + repeats.index(table) if table else 0].values
    return [dict(zip(headings, row)) for row in rows]


def read_statistics(extension, table):
    """Variables have short names, so they are matched with CSV's columns by their order."""
    read = pyreadstat.read_dta if extension == "dta" else pyreadstat.read_sav
    frame, meta = read(str(file_of(table, extension)))
    if extension == "dta":
        assert len(pandas.read_stata(file_of(table, extension))) == len(frame)
    names = list(frame)
    for name, following in zip(list(frame), list(frame)[1:]):
        is_coded = name in meta.variable_value_labels and re.search(r"_name(_\d+)?$", following)
        labels = meta.column_names_to_labels
        if extension == "dta" and is_coded and labels[name] == labels[following]:
            names.remove(name)
    headings = list(pandas.read_csv(file_of(table, "csv"), nrows=0))
    assert len(names) == len(headings), form_id
    found[f"labels in {extension}"] += sum(map(len, meta.variable_value_labels.values()))
    return frame[names].set_axis(headings, axis=1).to_dict("records")


def view_name(path):
    return "_".join(re.findall(r"\w+", "_".join(path).lower()))[:56]


def read_view(table):
    view = json.loads((tables / f"view-{view_name((form_id, *table))}.json").read_text())
    readers = {
        "date": datetime.date.fromisoformat,
        "timestamp with time zone": datetime.datetime.fromisoformat,
        "time with time zone": datetime.time.fromisoformat,
    }
    rows = []
    for row in view["rows"] or []:
        for name, value in row.items():
            if value is not None and view["types"][name] in readers:
                row[name] = readers[view["types"][name]](value)
        own = {".".join(c["path"]): row[c["name"]] for c in view["columns"] if not c["plan"]}
        joins = {"reportId": "report_id", "instanceId": "instance_id", "parentKey": "parent_key"}
        rows.append(own | {name: row.get(column) for name, column in joins.items()})
    return rows


def check_lines():
    rows = {row["instanceId"]: row for row in map(json.loads, (tables / "t.jsonl").open())}
    for answer in with_parts(answers):
        got = rows[answer.instance]["payload"]
        for key in [*re.findall(r"[^/\[\]]+", answer.entry), *answer.column]:
            got = got[int(key) - 1] if isinstance(got, list) else (got or {}).get(key)
        if answer.kind == "binary" and got is None:
            got = next(
                p["name"] for p in rows[answer.instance]["photos"] if p["name"] == answer.text
            )
        expect("jsonl", answer, got, is_same(answer, got, is_typed=False))


def check_central():
    archive = zipfile.ZipFile(tables / "t.zip")
    rows = {}
    for name in archive.namelist():
        if name.endswith(".csv") and "/" not in name and not name.endswith(" - audit.csv"):
            frame = pandas.read_csv(archive.open(name), dtype=str, keep_default_na=False)
            rows |= {row["KEY"]: row for row in frame.to_dict("records")}
    for answer in answers:
        row, name = rows[answer.instance + answer.entry], "-".join(answer.column)
        if answer.kind == "geopoint":
            got = " ".join(row[f"{name}-{part}"] for part in PARTS.values()).strip()
        else:
            got = row.get(name)
        if answer.kind == "binary" and got != answer.text:
            # Another report's file has that name.
            expect("odk", answer, got, re.sub(r"-\w{8}(?=\.)", "", got) == answer.text)
        else:
            expect("odk", answer, got, got == answer.text)
        if answer.kind == "binary":
            expect("odk", answer, "in no file", f"media/{got}" in archive.namelist())


def check_maps():
    shapes = {"geopoint": "POINT", "geotrace": "LINESTRING", "geoshape": "POLYGON"}
    maps = {}
    for answer in answers:
        if answer.kind not in shapes:
            continue
        file = tables / f"t-{'.'.join(answer.table + answer.column)}.geojson"
        if file not in maps:
            command = ["ogrinfo", "-al", "-q", "--config", "OGR_WKT_PRECISION", "17", file]
            text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
            maps[file] = text.split("OGRFeature")[1:]
        own = [f for f in maps[file] if answer.instance in f and f"{answer.entry}\n" in f]
        got = [
            m for f in own for m in re.findall(rf"^  {shapes[answer.kind]} (.*)", f, re.MULTILINE)
        ]
        corners = [{round(float(n), 9) for n in re.findall(r"[-\d.e]+", each)} for each in got]
        right = {round(number, 9) for point in points(answer.text) for number in point[:2]}
        expect("geojson", answer, got, right in corners)


book = openpyxl.load_workbook(tables / "t.xlsx")
check("csv", read_csv, is_typed=False)
check("xlsx", read_sheet, is_typed=True)
check("dta", lambda table: read_statistics("dta", table), is_typed=True, is_rough=True)
check("sav", lambda table: read_statistics("sav", table), is_typed=True, is_rough=True)
check("view", read_view, is_typed=True, has_zones=True)
check_lines()
check_central()
check_maps()
print(json.dumps({"missing": missing[:20], "found": found}))
