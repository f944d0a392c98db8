"""Deal the problems, and keep their answers where no learner gets them."""

import hmac
import secrets
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from coolant.command.project import pages
from coolant.command.project.answers import load_answers, save_answers
from coolant.command.project.problem import Problem, make_plan, make_problem
from coolant.command.project.roster import Learner, folder_name
from coolant.files import changing
from coolant.tables.columns import plain_name
from coolant.tables.writing import write_new

MAX_LEARNERS = 5_000


def deal(learners: list[Learner], folder: Path, practice: bool = False) -> list[Path]:
    """Give a problem to each learner who has no handout yet. Returns the new handouts."""
    if not 0 < len(learners) <= MAX_LEARNERS:
        raise ValueError(f"The roster needs 1 to {MAX_LEARNERS:,} names, one to a line.")
    dealt = {answers.folder_name: answers.learner for answers in load_answers(folder)}
    by_folder = _by_folder_name(learners, dealt)
    secret = folder / "secret"
    handouts = folder / ("submitted" if practice else "handout")
    handed_out = {plain_name(path.name) for path in handouts.glob("*")}
    for name in by_folder:
        if name not in dealt and plain_name(name) in handed_out:
            raise ValueError(
                f"{handouts / name} is there, but its answers are not in {secret}. Bring that "
                "folder back, or deal into a new folder."
            )
    secret.mkdir(mode=0o700, parents=True, exist_ok=True)
    handouts.mkdir(exist_ok=True)
    if not (secret / "key").exists():
        write_new(secret / "key", secrets.token_hex(32).encode())

    new_names = [name for name in by_folder if plain_name(name) not in handed_out]
    for name in new_names:
        problem = problem_for(name, folder, practice)
        _keep_secrets(problem, by_folder[name], secret, name)
        _hand_out(problem, handouts / name)
        (folder / "submitted" / name).mkdir(parents=True, exist_ok=True)
    return [handouts / name for name in new_names]


def problem_for(name: str, folder: Path, practice: bool = False) -> Problem:
    """The problem that the project's secret key gives to the folder of this name."""
    key = (folder / "secret" / "key").read_bytes()
    seed = hmac.digest(key, plain_name(name).encode(), "sha256")
    random = np.random.default_rng(int.from_bytes(seed))
    return make_problem(make_plan(random, practice), random)


def _by_folder_name(learners: list[Learner], dealt: dict[str, Learner]) -> dict[str, Learner]:
    """Each learner by the name of their folder: the one that they have, or a new one."""
    name_counts = Counter(plain_name(learner.name) for learner in learners)
    known: dict[str, dict[str, Learner]] = defaultdict(dict)  # by key, and then by folder name

    def remember(name: str, learner: Learner) -> None:
        for key in learner.keys:
            known[key][name] = learner

    def folders_of(learner: Learner) -> list[str]:
        alike = {name: other for key in learner.keys for name, other in known[key].items()}
        return [name for name, other in alike.items() if learner.may_be(other)]

    def new_folder_name(learner: Learner) -> str:
        plain = plain_name(learner.name)
        has_namesake = name_counts[plain] > 1 or known[plain]
        detail = learner.id or learner.email
        if has_namesake and detail:
            return folder_name(f"{learner.name} ({detail})")
        return folder_name(learner.name)

    for name, learner in dealt.items():
        remember(name, learner)
    by_folder: dict[str, Learner] = {}
    unclear = []
    for learner in learners:
        theirs = folders_of(learner)
        if not theirs:
            name = new_folder_name(learner)
            by_folder[name] = learner
            remember(name, learner)
        elif len(theirs) == 1 and theirs[0] not in by_folder:
            by_folder[theirs[0]] = dealt[theirs[0]]
        else:
            unclear.append(learner.name)
    if unclear:
        raise ValueError(
            f"The roster has someone twice, or cannot tell them from another: {', '.join(unclear)}."
            " For namesakes, add a column 'id' or 'email'. A namesake who was dealt to without one "
            "must keep their name, and the other needs a different one."
        )
    return by_folder


def _keep_secrets(problem: Problem, learner: Learner, secret: Path, name: str) -> None:
    try:
        save_answers(problem, learner, secret / f"{name}.csv")
    except ValueError:
        raise ValueError(
            f"The handout of {name} is gone, and this release cannot make the same one. Bring "
            f"it back, or move {secret / name}.csv away to deal them a new problem."
        ) from None
    questions = pages.questions(learner.name, problem.plan)
    write_new(secret / f"{name}.txt", questions.encode(), overwrite=True)


def _hand_out(problem: Problem, place: Path) -> None:
    # A draft, so that an interruption leaves no half handout. It is made in the handouts' own
    # folder, so that it gets that folder's group.
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=place.parent) as drafts:
        draft = Path(drafts, "handout")
        draft.mkdir()
        problem.log.to_csv(draft / "log.csv", index=False, encoding="utf-8-sig")
        problem.new.to_csv(draft / "new.csv", index=False, encoding="utf-8-sig")
        (draft / "brief.md").write_text(pages.brief(problem), encoding="utf-8")
        (draft / "project.ipynb").write_text(pages.notebook(problem.plan), encoding="utf-8")
        with changing(place):
            draft.rename(place)
