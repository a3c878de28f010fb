"""Gathers the messages of the screens into Languages/satchel.pot.

It fails if words for people stand in the source without `tr`, and with --check also if the
template is out of date. Debian 12's xgettext cannot read Swift.
"""

import json
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TEMPLATE = ROOT / "Languages" / "satchel.pot"

# No screen shows their words. They speak to a terminal, a program or a phone, or write a file.
ENGLISH_ONLY = (
    "Archive/", "CLI/", "App/Demo/", "Crypto/Age/AgeHeader", "Crypto/Encodings/",
    "Depot/Keyless/", "Device/Drafts/NewReport", "Device/Drafts/AddingRun",
    "Device/Drafts/ReportAdder", "Evidence/Bag/BagName", "Evidence/Pages/",
    "Format/Media/MediaTools+Check", "App/ODK/OpenRosa/", "Process/Terminal", "App/SyncServer/",
    "Tables/Writing/ReportWorkbook", "XForms/XForm+Publishing",
)  # fmt: skip
# What is given to these is compared, or is for an engineer.
NOT_FOR_PEOPLE = {
    "precondition", "preconditionFailure", "hasPrefix", "hasSuffix", "attribute", "start", "header",
    "headers", "addSheet",
}  # fmt: skip
# Above a statement, this exempts the literals up to the next empty line.
EXEMPTION = "// Not translated"

OPENING = re.compile(r'(#*)("""|")')
# SQL, and the headers of HTTP.
CODE = re.compile(
    r"\b(SELECT|INSERT|UPDATE|DELETE|CREATE|PRAGMA|WHERE|ORDER|AND|NOT|IS|BEGIN)\b"
    r"|[=<>] [?0]|charset=|filename=|Content-Type|SameSite|default-src"
)
PROSE = re.compile(r"[a-z]{2}[,.:]? | [a-z]{2}|\bIt |^(✓ )?[A-Z][a-z]+[.…]?$")
CONSTANT = re.compile(r"static let (?:(?!\b(?:let|var|func)\b)[^{}])*$")
COUNT = re.compile(r'.*,\s*"([^"]+)"(?:,\s*plural:\s*"([^"]+)")?', re.DOTALL)


@dataclass
class Literal:
    """A string literal. `code[i]` is the interpolation that follows `texts[i]`."""

    start: int
    call: str
    end: int = 0
    texts: list[str] = field(default_factory=lambda: [""])
    code: list[str] = field(default_factory=list)


class Lexer:
    """Finds every string literal, those inside interpolations too, with the call that it is in."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.literals: list[Literal] = []
        self.read_code(0)

    def read_code(self, place: int, outer: str = "") -> int:
        calls = [outer]
        while place < len(self.source) and calls:
            character = self.source[place]
            if self.source.startswith("//", place):
                place = self.source.index("\n", place)
            elif opening := OPENING.match(self.source, place):
                place = self.read_literal(opening, calls[-1]) - 1
            elif character in "([{":
                name = re.search(r"\w*$", self.source[max(0, place - 40) : place])
                calls.append(name[0] if name else "")
            elif character in ")]}":
                calls.pop()
            place += 1
        return place

    def read_literal(self, opening: re.Match[str], call: str) -> int:
        literal = Literal(opening.start(), call)
        escape, closing = "\\" + opening[1], opening[2] + opening[1]
        place = opening.end()
        while not self.source.startswith(closing, place):
            if self.source.startswith(escape + "(", place):
                start = place + len(escape) + 1
                place = self.read_code(start, "interpolation")
                literal.code.append(self.source[start : place - 1])
                literal.texts.append("")
            elif self.source.startswith(escape, place):
                place += len(escape) + 1
                letter = self.source[place - 1]
                literal.texts[-1] += {"n": "\n", "t": "\t", "\n": ""}.get(letter, letter)
            else:
                literal.texts[-1] += self.source[place]
                place += 1
        literal.end = place + len(closing)
        self.literals.append(literal)
        return literal.end


def has_words(literal: Literal) -> bool:
    text = "{}".join(literal.texts)
    if re.search(r"xmlns|<Relationship|<Override|<\?xml", text):
        return False
    if not re.search(r'<[/?!]?\w+[ >{]|^[a-z-]+="', text):
        return bool(PROSE.search(text)) and not CODE.search(text)
    labels = re.findall(r'(?:aria-label|placeholder|alt|title)="([^"]*)"', text)
    markup = r'<code>.*?</code>|<[^>]*>?|&\w+;|[a-z-]+="[^"]*"'
    shown = re.sub(markup, " ", text, flags=re.DOTALL)
    return bool(re.search("[A-Za-z]{2}", " ".join([shown, *labels])))


def is_exempt(literal: Literal, source: str) -> bool:
    paragraph = source[: literal.start].rpartition("\n\n")[2]
    return literal.call in NOT_FOR_PEOPLE or EXEMPTION in paragraph


def singular_and_plural(literal: Literal) -> tuple[str, str]:
    """The IDs, as `Message` makes them. The plural is empty if nothing is counted."""
    one = many = literal.texts[0]
    for number, (code, text) in enumerate(zip(literal.code, literal.texts[1:]), start=1):
        count = COUNT.fullmatch(code)
        one += f"%{number}" + (f" {count[1]}" if count else "") + text
        many += f"%{number}" + (f" {count[2] or count[1] + 's'}" if count else "") + text
    return one, many if many != one else ""


@dataclass
class Entry:
    plural: str
    file: str
    arguments: list[str]


def gather(file: Path, entries: dict[tuple[str, str], Entry]) -> list[Literal]:
    """Adds a file's messages, and returns its words that lack `tr`."""
    source = file.read_text()
    unmarked = []
    for literal in sorted(Lexer(source).literals, key=lambda found: found.start):
        before, after = source[: literal.start].rstrip(), source[literal.end :]
        # The noun of a count, as in \(count, "report"), is part of the message round it.
        is_noun = literal.call == "interpolation" and re.fullmatch("[a-z ]+", "%".join(literal.texts))
        if before.endswith(("context:", "plural:")) or (is_noun and before.endswith(",")):
            continue
        if literal.call == "counted":
            literal.code = [source[literal.start : source.index(")", literal.end)]]
            literal.code[0] = "count, " + literal.code[0].strip()
            literal.texts = ["", ""]
        elif literal.call != "tr":
            if has_words(literal) and not is_exempt(literal, source):
                unmarked.append(literal)
            continue
        # A constant would keep the language of its first reader. A limit's name is a closure.
        if CONSTANT.search(before) and not before.endswith("name: tr("):
            unmarked.append(literal)
        context = re.match(r',\s*context:\s*"([^"]*)"', after)
        one, many = singular_and_plural(literal)
        entry = Entry(many, str(file.relative_to(ROOT)), literal.code)
        entries.setdefault((context[1] if context else "", one), entry)
    return unmarked


def template(entries: dict[tuple[str, str], Entry]) -> str:
    def line(keyword: str, text: str) -> str:
        return f"{keyword} {json.dumps(text, ensure_ascii=False)}\n"

    header = "Project-Id-Version: Satchel\nContent-Type: text/plain; charset=UTF-8\n"
    blocks = ["# Made by `make messages`.\n" + line("msgid", "") + line("msgstr", header)]
    for (context, one), entry in entries.items():
        block = ""
        for number, code in enumerate(entry.arguments, start=1):
            gist = re.match(r"(?:try )?([\w.$?]*)", code.strip())
            block += f"#. %{number}: {gist[1] if gist else ''}\n"
        block += f"#: {entry.file}\n" + ("#, kde-format\n" if "%1" in one else "")
        block += (line("msgctxt", context) if context else "") + line("msgid", one)
        forms = line("msgid_plural", entry.plural) + line("msgstr[0]", "") + line("msgstr[1]", "")
        blocks.append(block + (forms if entry.plural else line("msgstr", "")))
    return "\n".join(blocks)


def sources() -> list[Path]:
    files = sorted((ROOT / "Sources").glob("*/*/**/*.swift"))
    names = {file: "/".join(file.relative_to(ROOT / "Sources").parts[1:]) for file in files}
    return [file for file in files if not names[file].startswith(ENGLISH_ONLY)]


def main() -> int:
    entries: dict[tuple[str, str], Entry] = {}
    faults = []
    for file in sources():
        for literal in gather(file, entries):
            number = file.read_text().count("\n", 0, literal.start) + 1
            words = " ".join("…".join(literal.texts).split())[:80]
            faults.append(f"{file.relative_to(ROOT)}:{number}: not translated: {words}")
    if "--check" not in sys.argv:
        TEMPLATE.write_text(template(entries))
    elif TEMPLATE.read_text() != template(entries):
        faults.append("Languages/satchel.pot is out of date. Run `make messages`.")
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
