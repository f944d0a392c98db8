"""The pages of one problem: the learner's brief and notebook, and the teacher's questions."""

from pathlib import Path

from coolant.command.project.problem import LATER_DAYS, Plan, Problem
from coolant.command.project.scoring import Scheme


def brief(problem: Problem) -> str:
    """The task, and the meaning of each column, as Markdown."""
    scenario = problem.plan.scenario
    meanings = _meanings(problem.plan)
    return _template("brief.md").format(
        title=scenario["title"],
        story=scenario["story"],
        row=scenario["row"],
        unit=scenario["target"]["unit"],
        new_rows=new_rows(problem.plan),
        columns="\n".join(f"| `{name}` | {meanings[name]} |" for name in problem.log.columns),
        scheme=Scheme(),
    )


def notebook(plan: Plan) -> str:
    """The notebook to start from, as JSON."""
    return _template("project.ipynb").replace("TARGET", plan.scenario["target"]["name"])


def new_rows(plan: Plan) -> str:
    """How the new rows differ from the log, in words."""
    which = "other" if plan.other_machines else "the same"
    when = f"the {LATER_DAYS} days after the log ends" if plan.later else "the same year"
    return f"{which} {plan.scenario['machines']}, in {when}"


def right_split(plan: Plan) -> str:
    """The split whose held-out rows differ from its training set as the new rows do."""
    arguments = []
    if plan.later:
        arguments.append(f'time="{plan.scenario["date"]}"')
    if plan.other_machines:
        arguments.append(f'group="{plan.scenario["machine"]}"')
    return f"a split with {' and '.join(arguments)}" if arguments else "a random split"


def questions(name: str, plan: Plan) -> str:
    """Three questions for a five-minute talk with this learner, each with its answer."""
    scenario = plan.scenario
    meanings = _meanings(plan)
    lines = [
        f"Questions for {name}: {scenario['title']}",
        "",
        "1. How did you split the log to get your claimed error, and why that way?",
        f"   The new rows are of {new_rows(plan)}. That calls for {right_split(plan)}.",
        "",
        f"2. Which of these did you use, and why: {', '.join(scenario['extras'])}?",
    ]
    for extra in scenario["extras"]:
        verdict = "a leak, so leave it out" if extra in plan.leaks else "known in time, so use it"
        lines.append(f"   {extra}: {verdict}. The brief says: {meanings[extra]}")
    lines += ["", "3. What did you find in the log that the brief does not tell you?"]
    lines += [f"   {finding}" for finding in _findings(plan)]
    return "\n".join(lines) + "\n"


def _findings(plan: Plan) -> list[str]:
    scenario = plan.scenario
    found = ["The law is far from linear.", f"{', '.join(scenario['nameplate'])} have no effect."]
    if plan.coded:
        found.append(f"{plan.coded} holds {plan.code} where there was no reading.")
    if plan.drifts:
        found.append("The target drifts steadily, so the date is a useful input.")
    if plan.other_machines:
        found.append(f"Each {scenario['machine']} has an offset, which is unknown for a new one.")
    elif plan.machines_differ:
        found.append(f"Each {scenario['machine']} has an offset, so its name is a useful input.")
    return found


def _meanings(plan: Plan) -> dict[str, str]:
    scenario = plan.scenario
    meanings = {
        scenario["date"]: "Which day it is.",
        scenario["machine"]: f"Which {scenario['machine']} it is.",
        scenario["target"]["name"]: "This is the target.",
    }
    for name, (_, _, meaning) in scenario["inputs"].items():
        meanings[name] = meaning
    for name in scenario["nameplate"]:
        meanings[name] = f"Fixed for each {scenario['machine']}."
    for name, extra in scenario["extras"].items():
        meanings[name] = extra["after" if name in plan.leaks else "before"]
    return meanings


def _template(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
