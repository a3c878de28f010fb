"""Runs the commands that the manual shows, and compares what they print with what it says.

Usage: manual.py [--update] SATCHEL, the path of the program. With --update it rewrites the pages.

A block of the language `console` has commands after `$ `, each with its output. A last line `…`
leaves the rest out. `<!-- $ command -->` runs a command that the reader does not see.
Each page starts from what the first part of docs/command-line.md has left.

IDs, codes and fingerprints differ in each run. Where a page uses one that an earlier command has
printed, the one of this run takes its place.
"""

import os
import re
import secrets
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FIRST_PAGE = ROOT / "docs" / "command-line.md"
END_OF_FIRST_PART = "<!-- The other pages start from here. -->"

SESSION = re.compile(r"(?<=```console\n).*?(?=^```)|<!-- \$ .*? -->", re.DOTALL | re.MULTILINE)
NAME = re.compile(
    r"SHA256:[\w+/]{43}|AGE-SECRET-KEY-\w+|age1\w+|AAAAC3[\w+/]+|(?:[0-9A-F]{2}:){31}[0-9A-F]{2}"
    r"|\b[0-9A-Z]{4}(?:-[0-9A-Z]{4}){3,}\b|\b[0-9a-f]{8,}(?:-[0-9a-f]{4,})*\b"
)
CHANGING = re.compile(
    r"\d{4}-\d\d-\d\d(?: \d\d:\d\d UTC|T[\d:.]+Z)?|[\d.]+ [kMG]B|(?<=127\.0\.0\.1:)\d+"
)
ADDRESSES = ["127.0.0.1:8750", "192.168.1.20:8751", "192.168.1.20:8752"]


class Machine:
    """A home and some sticks, which the manual knows as /home/me and /media/me."""

    def __init__(self, program: Path, cleanup: ExitStack) -> None:
        self.home = self.folder_as_long_as("/home/me", cleanup)
        self.media = self.folder_as_long_as("/media/me", cleanup)
        # A backup counts only on another file system.
        self.disk = Path(cleanup.enter_context(tempfile.TemporaryDirectory(dir="/dev/shm")))
        (self.media / "DISK").symlink_to(self.disk)
        for stick in ("STICK", "SECOND"):
            (self.media / stick).mkdir()
        shutil.copytree(ROOT / "samples", self.home / "samples", ignore=shutil.ignore_patterns(".*"))
        self.places = {"/home/me": str(self.home), "/media/me": str(self.media)}
        self.places.update({address: free_address() for address in ADDRESSES})
        self.names: dict[str, str] = {}
        self.servers: list[subprocess.Popen[bytes]] = []
        self.variables = {
            "PATH": f"{program.parent}:{os.environ['PATH']}",
            "HOME": str(self.home),
            "LOGNAME": "clerk",
            "LANG": "C.UTF-8",
            "TZ": "UTC",
            "SATCHEL_PASSPHRASE": "a made-up passphrase",
            "SATCHEL_PYXFORM": str(ROOT / ".build" / "pyxform"),
        }
        cleanup.callback(self.stop_servers)

    @staticmethod
    def folder_as_long_as(shown: str, cleanup: ExitStack) -> Path:
        """Columns then line up in the manual as they do here."""
        while (folder := Path(f"/tmp/{secrets.token_hex(8)}"[: len(shown)])).exists():
            continue
        folder.mkdir()
        cleanup.callback(shutil.rmtree, folder)
        return folder

    def stop_servers(self) -> None:
        while self.servers:
            server = self.servers.pop()
            server.terminate()
            server.wait()

    def run(self, shown: str) -> str:
        command = replace_all(replace_all(shown, self.names), self.places)
        if command.startswith("export "):
            name, _, value = shlex.split(command)[1].partition("=")
            self.variables[name] = value
            return ""
        with tempfile.TemporaryFile() as output:
            is_server = re.match(r"satchel \w+ serve", command)
            process = subprocess.Popen(
                ["bash", "-c", f"exec {command}" if is_server else command],
                cwd=self.home, env=self.variables,
                stdin=subprocess.DEVNULL, stdout=output, stderr=output,
            )  # fmt: skip
            if is_server:
                self.servers.append(process)
                while output.tell() == 0 and process.poll() is None:
                    time.sleep(0.05)
            else:
                process.wait()
            text = os.pread(output.fileno(), 1 << 20, 0).decode().rstrip("\n")
        ending = [f"[exit status {process.returncode}]"] if process.returncode else []
        lines = [line.rstrip() for line in text.splitlines()] + ending
        return replace_all("\n".join(lines), {real: shown for shown, real in self.places.items()})


def free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"127.0.0.1:{listener.getsockname()[1]}"


def replace_all(text: str, replacements: dict[str, str]) -> str:
    for old in sorted(replacements, key=len, reverse=True):
        text = text.replace(old, replacements[old])
    return text


def gist(output: str) -> list[str]:
    """What stays the same from run to run."""
    return CHANGING.sub("*", NAME.sub("#", output)).split()


def follow(text: str, machine: Machine, faults: list[str]) -> str:
    """Runs a page's commands, and returns the page as it would be for this run."""

    def redo(session: re.Match[str]) -> str:
        if session[0].startswith("<!--"):
            command = session[0][len("<!-- $ ") : -len(" -->")]
            if "[exit status" in (printed := machine.run(command)):
                faults.append(f"$ {command}\n{printed}")
            return replace_all(session[0], machine.names)
        steps = re.split(r"^\$ ", session[0], flags=re.MULTILINE)[1:]
        return "".join(redo_step(step) for step in steps)

    def redo_step(step: str) -> str:
        command, *shown = re.split(r"(?<!\\)\n", step.rstrip("\n"))
        printed = machine.run(command).splitlines()
        if shown[-1:] == ["…"] and not printed[-1].startswith("[exit status"):
            printed = printed[: len(shown) - 1] + ["…"]
        expected, actual = "\n".join(shown), "\n".join(printed)
        if gist(expected) != gist(actual):
            faults.append(f"$ {command}\nThe manual says:\n{expected}\nIt prints:\n{actual}")
        lines = [f"$ {replace_all(command, machine.names)}", *printed]
        machine.names.update(zip(NAME.findall(expected), NAME.findall(actual)))
        return "\n".join(lines) + "\n"

    return SESSION.sub(redo, text)


def follow_manual(machine: Machine, faults: list[str]) -> dict[Path, str]:
    first_part, rest = FIRST_PAGE.read_text().split(END_OF_FIRST_PART)
    first_part = follow(first_part, machine, faults)
    names, variables = dict(machine.names), dict(machine.variables)
    pages = {}
    with tempfile.TemporaryDirectory() as saved:
        folders = [machine.home, machine.media, machine.disk]
        for folder in folders:
            shutil.copytree(folder, Path(saved) / folder.name, symlinks=True)
        for page in sorted((ROOT / "docs").glob("*.md")):
            text = rest if page == FIRST_PAGE else page.read_text()
            if not SESSION.search(text):
                continue
            pages[page] = follow(text, machine, faults)
            machine.stop_servers()
            machine.names, machine.variables = dict(names), dict(variables)
            for folder in folders:
                shutil.rmtree(folder)
                shutil.copytree(Path(saved) / folder.name, folder, symlinks=True)
    pages[FIRST_PAGE] = first_part + END_OF_FIRST_PART + pages[FIRST_PAGE]
    return pages


def main() -> int:
    faults: list[str] = []
    with ExitStack() as cleanup:
        pages = follow_manual(Machine(Path(sys.argv[-1]).resolve(), cleanup), faults)
    if "--update" in sys.argv:
        for page, text in pages.items():
            page.write_text(text)
        return 0
    for fault in faults:
        print(fault, end="\n\n", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
