"""The page that tells a learner their mark, and what cost them marks."""

from coolant.command.project.scoring import ACCURACY_MARKS, HONESTY_MARKS, Result
from coolant.views.markup import table
from coolant.views.svg import plain

TRAPS = {
    "leak": "A column that leaks the target. Your predictions follow the valve trim. In the log it "
    "was set after the oil temperature was known, so it made every held-out score look good. In "
    "the new rows it comes from an earlier shift, and only adds noise. Ask of each input: would I "
    "have this value when I need the prediction? See chapter 13.",
    "drift": "A drift in time. The oil temperature moved steadily through the year, and your "
    "predictions stayed behind. A random split hides this, and chapter 12's forward check shows "
    "it. Draw your errors against the date, fit a line to them, and carry that line forward.",
    "codes": "A code for “no reading”. One input holds a code such as −999 where its sensor "
    "failed, and your predictions hardly respond to that input. The code was probably taken for "
    "a reading. Look at each column's smallest and largest values. See chapter 13.",
    "groups": "Groups. Your claim is better than your model can do on machines that it has not "
    "met. The likely cause is a score from machines that it also trained on. Split with "
    'group="machine". See chapter 13.',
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


def feedback_page(name: str, result: Result | None, remarks: list[str]) -> str:
    body = "".join(f"<p>{plain(remark)}</p>" for remark in remarks)
    heading = "<h2>Your file</h2>" if remarks else ""
    body = _findings(result) + heading + body if result else f"<h2>Not marked</h2>{body}"
    return PAGE.format(name=plain(name), body=body)


def _findings(result: Result) -> str:
    marks = [
        ("Accuracy", f"{result.accuracy:g}", ACCURACY_MARKS),
        ("Honesty", f"{result.honesty:g}", HONESTY_MARKS),
    ]
    errors = {
        "The straight line": result.line,
        "Your predictions": result.error,
        "With the line in your missing rows": result.whole != result.error and result.whole,
        "Your claim": result.claim,
        "The noise floor": result.floor,
    }
    traps = "".join(f"<li>{plain(TRAPS[trap])}</li>" for trap in result.traps)
    return (
        f"<h2>{result.mark:g} of {ACCURACY_MARKS + HONESTY_MARKS}</h2>"
        + table(["Part", "Marks", "Of"], marks)
        + "<h2>Errors on the new rows</h2>"
        + table(["Whose", "RMSE (°C)"], [(who, f"{e:.2f}") for who, e in errors.items() if e])
        + f"<p>{_verdict(result)}</p><h2>Traps</h2>"
        + (f"<ul>{traps}</ul>" if traps else "<p>Your predictions show no trace of a trap.</p>")
    )


def _verdict(result: Result) -> str:
    words = "You made no claim."
    if result.claim:
        words = f"Your real error is {result.error / result.claim:.2f} times your claim."
    if result.error > 0.8 * result.line:
        words += " Your model is not much better than a straight line, or is worse. The law is"
        words += " curved, so try a network."
    if result.error > result.line:
        words += " Marks for honesty fade as a model nears the error of always answering the mean."
    return words
