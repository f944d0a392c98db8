"""The page that tells a learner their mark, and what was measured in their predictions."""

from html import escape

from coolant.command.project.answers import Answers
from coolant.command.project.scoring import Result
from coolant.views.markup import table

# `share` is how much of the mistake's trace is in the predictions.
MISTAKES = {
    "leak": "A leak. Your predictions carry {share:.0%} of the effect that {column} has in the "
    "log. It was written after the target was known, so in the new rows it only adds noise. Ask "
    "of each input: would I have this value when I need the prediction? See chapter 13.",
    "unused": "A good input. Your predictions lack {share:.0%} of the effect of {column}. Your "
    "brief shows that it is known in time, so it is no leak.",
    "drift": "A drift. The target moves steadily with the date, and your predictions lack "
    "{share:.0%} of that movement. Chapter 13 shows how a date becomes a trend.",
    "trend": "A trend. The target goes on drifting after the log ends, and your predictions lack "
    "{share:.0%} of that. Only a split by time shows whether a trend should be carried on. See "
    "chapter 13.",
    "machines": "Offsets. Each machine differs from the others by a fixed amount, and your "
    "predictions lack {share:.0%} of that. The new rows are of the log's own machines, so the "
    "machine can be an input.",
    "codes": "A code. Your predictions lack {share:.0%} of the effect of {column}, though they "
    "follow the other inputs. In the log, that column holds a code where there was no reading. "
    "Look at each column's smallest and largest values. See chapter 13.",
}
PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Project feedback</title>
<style>
body {{ max-width: 40em; margin: 2em auto; padding: 0 1em; font: 16px/1.5 system-ui, sans-serif; }}
th, td {{ padding: 2px 1.5em 2px 0; text-align: left; }} li {{ margin: .5em 0; }}
</style>
<h1>Project feedback for <bdi>{name}</bdi></h1>
{body}
</html>
"""
NEARLY_LINEAR = 0.8  # of linear regression's error


def findings(answers: Answers, result: Result) -> list[tuple[str, str]]:
    """Each trap that was measured: its word for marks.csv, and what to tell the learner."""
    found = []
    for name in result.mistakes:
        kind, _, column = name.partition(": ")
        found.append((kind, MISTAKES[kind].format(column=column, share=result.shares[name])))
    if _leaves_out_machines(answers, result):
        words = (
            f"Groups. The new machines differ from each other by {answers.machine_spread:.2f} "
            f"{answers.unit}, which no model can predict, and your claim is too low to include "
            "that. Only a score on machines that were not trained on does. See chapter 13."
        )
        found.append(("groups", words))
    return found


def _leaves_out_machines(answers: Answers, result: Result) -> bool:
    """Whether the claim is below the machines' spread, or far too low with no other cause."""
    if not (result.claim and answers.machine_spread):
        return False
    by_chance = answers.scheme.near_claim
    is_far_too_low = result.claim * by_chance**2 < result.error < result.line
    return result.claim * by_chance < answers.machine_spread or (
        is_far_too_low and not result.mistakes
    )


def feedback_page(answers: Answers, result: Result | None, remarks: list[str]) -> str:
    if result is None:
        parts = ["<h2>Not marked</h2>"]
    else:
        parts = [_marks(answers, result), _errors(answers, result), _traps(answers, result)]
        if remarks:
            parts.append("<h2>Your file</h2>")
    parts += map(_paragraph, remarks)
    return PAGE.format(name=escape(answers.learner.name), body="\n".join(parts))


def _marks(answers: Answers, result: Result) -> str:
    rows = []
    for part in ("accuracy", "honesty", "inputs"):
        if most := getattr(answers.scheme, part):
            rows.append((part.capitalize(), f"{getattr(result, part):g}", most))
    total = sum(most for _, _, most in rows)
    return f"<h2>{result.mark:g} of {total}</h2>{table(['Part', 'Marks', 'Of'], rows)}"


def _errors(answers: Answers, result: Result) -> str:
    errors = {"Linear regression": result.line, "Your predictions": result.error}
    if result.whole != result.error:
        errors["With linear regression in your missing rows"] = result.whole
    if result.claim:
        errors["Your claim"] = result.claim
    errors["The noise floor"] = result.floor
    rows = [(whose, f"{error:.2f}") for whose, error in errors.items()]

    sentences = []
    if result.claim:
        sentences.append(f"Your real error is {result.error / result.claim:.2f} times your claim.")
        sentences.append(
            f"Your new rows are of {answers.new_rows}, so the score to claim is that of "
            f"{answers.right_split}. The marking cannot see which split you used."
        )
    if result.error > NEARLY_LINEAR * result.line:
        sentences.append("Your model is little or no better than linear regression.")
        sentences.append("The law is curved, so a network can do much better.")
    if result.error > result.line:
        sentences.append("The other marks fade as a model nears the error of predicting the mean.")
    heading = ["Whose", f"RMSE ({answers.unit})"]
    return f"<h2>Errors on the new rows</h2>{table(heading, rows)}{_paragraph(' '.join(sentences))}"


def _traps(answers: Answers, result: Result) -> str:
    items = "".join(f"<li>{escape(words)}</li>" for _, words in findings(answers, result))
    parts = ["<h2>What was measured</h2>"]
    if items:
        parts.append(f"<ul>{items}</ul>")
    if not result.shares:
        parts.append("<p>Your predictions are too few, or too far off, to show what you used.</p>")
    elif not items:
        parts.append("<p>Your predictions show none of the mistakes that we can measure.</p>")
    return "".join(parts)


def _paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"
