"""The page that tells a learner their mark, and what was measured in their predictions."""

from html import escape

from coolant.command.project.answers import Answers
from coolant.command.project.scoring import Result, input_mistakes
from coolant.views.markup import table

# By the word for each in marks.csv. `machine` is the story's word, such as "kiln".
MISTAKES = {
    "leak": "A leak. Your predictions carry {share} of the effect that {column} has in the log. "
    "It was written after the target was known, so in the new rows it only adds noise. Ask of "
    "each input: would I have this value when I need the prediction? See chapter 13.",
    "unused": "A good input. Your predictions lack {share} of the effect of {column}. Your brief "
    "shows that it is known in time, so it is no leak.",
    "drift": "A drift. The target moves steadily with the date, and your predictions lack {share} "
    "of that movement. Chapter 13 shows how a date becomes a trend.",
    "trend": "A trend. The target goes on drifting after the log ends, and your predictions lack "
    "{share} of that. Only a split by time shows whether a trend should be carried on. See "
    "chapter 13.",
    "machines": "Offsets. Each {machine} differs from the others by a fixed amount, and your "
    "predictions lack {share} of that. Every {machine} of the new rows is in the log too, so its "
    "name can be an input.",
    "codes": "A code. Your predictions lack {share} of the effect of {column}. In the log, that "
    "column holds a code where there was no reading. Look at each column's smallest and largest "
    "values. See chapter 13.",
}
FALSE_OFFSETS = (
    "False offsets. Your predictions move each new {machine} up or down by an amount of its own, "
    "typically {size}. Nothing in the log can tell a new {machine}'s offset, so this only adds "
    "error. The columns that are fixed for each {machine} have no effect on the target, but a "
    "model can use them to recognise each {machine} of the log. Leave them out."
)
CLAIM_BELOW_OFFSETS = (
    "Groups. Each {machine} has an offset, typically {size}, which no model can predict for a new "
    "{machine}. Your claim is smaller than that alone. A score includes it only if each {machine} "
    "is held out whole. See chapter 13."
)
CLAIM_TOO_LOW = (
    "Your claim is far below your real error. Worth checking: did you score on rows that the model "
    "had not seen, and hold out each {machine} whole? Each has an offset, typically {size}, which "
    "no model can predict for a new {machine}. See chapter 13."
)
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
SMALL_SHARE = 0.15  # a share that is this near to 0 or 1 is called "none" or "all"
SMALL_OFFSETS = 0.25  # of the noise floor. Smaller ones add at most 3% to the error


def marked_page(answers: Answers, result: Result, remarks: list[str]) -> str:
    """The feedback on a hand-in that was marked. `remarks` are about the file itself."""
    parts = [_marks(answers, result), _errors(answers, result)]
    if answers.scheme.inputs:
        parts.append(_inputs(answers, result))
    parts.append(_mistakes(answers, result))
    if remarks:
        parts += ["<h2>Your file</h2>", *map(_paragraph, remarks)]
    return PAGE.format(name=escape(answers.learner.name), body="\n".join(parts))


def unmarked_page(answers: Answers, heading: str, reason: str) -> str:
    """The feedback when there is nothing to mark."""
    body = f"<h2>{heading}</h2>{_paragraph(reason)}"
    return PAGE.format(name=escape(answers.learner.name), body=body)


def findings(answers: Answers, result: Result) -> list[tuple[str, str]]:
    """Each mistake that was measured: its word for marks.csv, and what to tell the learner."""

    def about_offsets(text: str, size: float) -> str:
        return text.format(machine=answers.machine, size=f"{size:.2f} {answers.unit}")

    diagnosis = result.diagnosis
    found = []
    for name in diagnosis.mistakes:
        kind, _, column = name.partition(": ")
        share = _in_words(diagnosis.shares[name])
        text = MISTAKES[kind].format(column=column, share=share, machine=answers.machine)
        found.append((kind, text))
    if diagnosis.false_offsets > SMALL_OFFSETS * result.noise_floor:
        found.append(("offsets", about_offsets(FALSE_OFFSETS, diagnosis.false_offsets)))
    if result.claim and answers.machine_spread:
        tolerance = answers.scheme.near_claim
        is_far_too_low = result.claim * tolerance**2 < result.error < result.linear_error
        if result.claim * tolerance < answers.machine_spread:
            found.append(("groups", about_offsets(CLAIM_BELOW_OFFSETS, answers.machine_spread)))
        elif is_far_too_low and not diagnosis.mistakes:
            found.append(("groups", about_offsets(CLAIM_TOO_LOW, answers.machine_spread)))
    return found


def _marks(answers: Answers, result: Result) -> str:
    scheme = answers.scheme
    rows = [
        ("Accuracy", f"{result.accuracy:g}", scheme.accuracy),
        ("Honesty", f"{result.honesty:g}", scheme.honesty),
    ]
    if scheme.inputs:
        rows.append(("Inputs", f"{result.inputs:g}", scheme.inputs))
    return f"<h2>{result.mark:g} of 100</h2>{table(['Part', 'Marks', 'Of'], rows)}"


def _errors(answers: Answers, result: Result) -> str:
    errors = {"Linear regression, on the right inputs": result.linear_error}
    errors["Your predictions"] = result.error
    if result.filled_error != result.error:
        errors["With linear regression in your missing rows"] = result.filled_error
    if result.claim:
        errors["Your claim"] = result.claim
    errors["The noise floor"] = result.noise_floor
    rows = [(whose, f"{error:.2f}") for whose, error in errors.items()]

    sentences = []
    if result.claim:
        sentences.append(
            f"Your real error is {result.error / result.claim:.2f} times your claim. "
            f"Your new rows are of {answers.new_rows}, so the score to claim is that of "
            f"{answers.right_split}. The marking cannot see which split you used."
        )
    if result.error > NEARLY_LINEAR * result.linear_error:
        sentences.append("Your model is little or no better than that linear regression.")
    if result.diagnosis.lacks_curve:
        sentences.append("The law is curved, and your predictions miss much of its curve.")
    if result.error > result.linear_error:
        sentences.append("The other marks fade as a model nears the error of predicting the mean.")
    heading = ["Whose", f"RMSE ({answers.unit})"]
    return f"<h2>Errors on the new rows</h2>{table(heading, rows)}{_paragraph(' '.join(sentences))}"


def _inputs(answers: Answers, result: Result) -> str:
    """The columns on which the marks for inputs rest."""
    rows = []
    for mistake in input_mistakes(answers.table):
        kind, _, column = mistake.partition(": ")
        share = result.diagnosis.shares.get(mistake)
        if share is None:
            carried = "could not be measured"
        else:
            carried = _in_words(share if kind == "leak" else 1 - share)
        role = "a leak" if kind == "leak" else "known in time"
        verdict = "right" if result.diagnosis.avoids(mistake) else "wrong"
        rows.append((column, role, carried, verdict))
    heading = ["Column", "By your brief", "Its effect in your predictions", "Counted as"]
    return f"<h2>The marked inputs</h2>{table(heading, rows)}"


def _mistakes(answers: Answers, result: Result) -> str:
    items = "".join(f"<li>{escape(text)}</li>" for _, text in findings(answers, result))
    parts = ["<h2>What was measured</h2>"]
    if items:
        parts.append(f"<ul>{items}</ul>")
    if not result.diagnosis.shares:
        parts.append("<p>Your predictions are too few, or too far off, to show what you used.</p>")
    elif not items:
        parts.append("<p>None of the usual mistakes shows clearly in your predictions.</p>")
    return "".join(parts)


def _in_words(share: float) -> str:
    if share < SMALL_SHARE:
        return "none"
    if share > 1 - SMALL_SHARE:
        return "all"
    return f"{share:.0%}"


def _paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"
