"""Deal the problems, and keep their answers where no learner gets them."""

import csv
import hashlib
import hmac
import re
import secrets
import tempfile
import unicodedata
from pathlib import Path

import numpy as np

from coolant.command.project.problem import make_problem
from coolant.tables.columns import plain_name
from coolant.tables.sources import read_text
from coolant.tables.writing import write_new, write_table

MAX_LEARNERS = 5_000
# What some file system forbids in a name, or reads as a path, a hidden file or a device.
_UNSAFE = re.compile(
    r'[\x00-\x1f\x7f<>:"/\\|?*]|^[.\-~]|\.$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))', re.I
)
_HEADING = re.compile(
    r"(first|given|last|family|sur|full|student|learner|vor|nach)?('s)?[ _]?names?|students?|"
    r"learners?|(pré)?nom|nombre|apellidos?|nome|фио|фамилия|имя|氏名|名前|姓名|이름|الاسم"
)


def read_roster(path: Path) -> list[str]:
    """The names in a list, or in those columns of a table that are headed as names."""
    text = read_text(path, None, None).content
    # A comma with a space after it was typed, as in "Last, First".
    separator = re.search(r"\t|;|,(?! )", re.sub(r'"[^"]*"', "", text))
    rows = list(csv.reader(text.splitlines(), delimiter=separator[0] if separator else "\t"))
    for number, row in enumerate(rows[:10]):  # a title may stand above the headings
        if headed := [i for i, cell in enumerate(row) if _HEADING.fullmatch(plain_name(cell))]:
            return [" ".join(row[i] for i in headed if i < len(row)) for row in rows[number + 1 :]]
    if any(sum(map(bool, row)) > 1 for row in rows):
        raise ValueError(f"{path.name} has several columns. Write 'name' above the names.")
    return ["".join(row) for row in rows]


def deal(names: list[str], folder: Path, into: str = "handout") -> list[Path]:
    """Give a problem to each learner who has none yet. Returns the new learners' folders."""
    learners = _learners(names)
    secret = folder / "secret"
    secret.mkdir(mode=0o700, parents=True, exist_ok=True)
    (folder / into).mkdir(exist_ok=True)
    handed_out = {plain_name(path.name): path for path in (folder / into).iterdir()}
    answered = {plain_name(path.stem): path for path in secret.glob("*.csv")}
    if lost := [name for name in learners if name in handed_out and name not in answered]:
        raise ValueError(
            f"{handed_out[lost[0]]} is there, but its answers are not in {secret}. Bring that "
            "folder back, or deal into a new folder."
        )
    if not (secret / "key").exists():
        write_new(secret / "key", secrets.token_hex(32).encode())
    key = (secret / "key").read_bytes()
    return [
        _hand_out(name, key, secret, folder / into / folder_name(name))
        for plain, name in learners.items()
        if plain not in handed_out
    ]


def folder_name(name: str) -> str:
    """The name itself if any system takes it as a folder's, or else a safe one like it."""
    safe = _UNSAFE.sub("_", name[:50])
    mark = hashlib.sha256(plain_name(name).encode()).hexdigest()[:6]
    return name if safe == name else f"{safe}-{mark}"


def _learners(lines: list[str]) -> dict[str, str]:
    """Each name, under the plain spelling of its folder's."""
    learners: dict[str, str] = {}
    for name in filter(None, (unicodedata.normalize("NFC", " ".join(s.split())) for s in lines)):
        if (plain := plain_name(folder_name(name))) in learners:
            raise ValueError(
                f"The roster has {name!r} twice. If they are two people, add something to tell "
                "them apart."
            )
        learners[plain] = name
    if not 0 < len(learners) <= MAX_LEARNERS:
        raise ValueError(f"The roster needs 1 to {MAX_LEARNERS:,} names, one to a line.")
    return learners


def _hand_out(name: str, key: bytes, secret: Path, place: Path) -> Path:
    seed = hmac.digest(key, plain_name(name).encode(), "sha256")
    problem = make_problem(np.random.default_rng(int.from_bytes(seed)))
    # The answers are stored, not made again, so that any later release marks the same problem.
    write_table(problem.answers, secret / f"{place.name}.csv", "project-answers", 1, {"name": name})
    with tempfile.TemporaryDirectory(dir=secret) as drafts:  # a kill leaves no half handout
        draft = Path(drafts, "handout")
        draft.mkdir()
        for stem, table in {"log": problem.log, "new": problem.new}.items():
            table.to_csv(draft / f"{stem}.csv", index=False, encoding="utf-8-sig")
        for page in ("brief.md", "project.ipynb"):
            (draft / page).write_bytes(Path(__file__).with_name(page).read_bytes())
        draft.rename(place)
    (secret.with_name("submitted") / place.name).mkdir(parents=True, exist_ok=True)
    return place
