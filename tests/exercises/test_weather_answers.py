"""Answers to Part II's exercises whose results look right, or look wrong, but are not."""

import ast
import inspect

import pytest

import coolant
from coolant import exercises
from coolant.exercises import catalogue
from coolant.exercises.judge import judge
from coolant.exercises.watch import recording


def verdict_on(name, *changes):
    """Judge the solution, after pairs of old and new text."""
    exercise = catalogue.find(name)
    (definition,) = ast.parse(inspect.getsource(exercise.solution)).body
    definition.decorator_list = []
    source = ast.unparse(definition)
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in source, source
        source = source.replace(old, new)
    names = dict(exercise.solution.__globals__)
    exec(source, names)
    return judge(exercise, names[name])


TEST_RMSE = "coolant.score(data.test.y, run.predict(data.test.x)).rmse"
VALIDATION_RMSE = "run.validation_report().rmse"
UNSOUND = [
    ("promised_and_delivered", "`promised` is", VALIDATION_RMSE, TEST_RMSE),
    ("promised_and_delivered", "`delivered` is", "new)).rmse", "new)).mae"),
    ("promised_and_delivered", "must be an input", "columns[:-1]", "columns[2:-1]"),
    (
        "promised_and_delivered",
        "at random",
        "split(table,",
        "split(table.reset_index(), group='station', seed=3, target='T', inputs=",
        ", 'T')",
        ")",
    ),
    (
        "promised_and_delivered",
        "2 networks",
        "run.predict",
        "coolant.experiment(data, **settings).predict",
    ),
    (
        "minibatch_descent",
        "same order",
        "rng.permutation(len(y))",
        "np.random.default_rng(0).permutation(len(y))",
    ),
    ("minibatch_descent", "every row once", "range(0, len(y), 32)", "range(0, len(y) - 32, 32)"),
    ("quick_network", "validation RMSE", VALIDATION_RMSE, TEST_RMSE),
    (
        "quick_network",
        "trained on `data`",
        "experiment(data,",
        "experiment(coolant.Data(data.inputs, 'T', data.validation, data.validation, data.test),",
    ),
    ("best_learning_rate", "chose on the test set", VALIDATION_RMSE, TEST_RMSE),
    ("best_learning_rate", "test_report()", "return ", "run.test_report()\n    return "),
    ("fast_product", "without a loop", "a @ b", "np.array([row @ b for row in a])"),
    (
        "train_to_goal",
        "without saving",
        "    run.save(file)\n    return",
        "run.save(file)\n    return",
    ),
    ("train_to_goal", "the goal", "run.validation_report(data).rmse", TEST_RMSE),
    ("train_to_goal", "went on training", ">= goal", ">= 0.5"),
    (
        "train_to_goal",
        "not trained on `data`",
        "if not file.exists():",
        "data = coolant.lesson_data()\n    if True:",
    ),
    (
        "network_with_height",
        "data.validation",
        "train, validation, test = parts",
        "train, test, validation = parts",
    ),
    (
        "network_with_height",
        "height is missing",
        "height(part)",
        "height(part) / height(part).max()",
    ),
    (
        "network_with_height",
        "validation RMSE",
        VALIDATION_RMSE,
        "coolant.score(train.y, run.predict(train.x)).rmse",
    ),
    (
        "network_with_height",
        "should have 28",
        "range(28)",
        "range(78)",
        "part.x[:, :2], ",
        "",
        "part.x[:, 4::3]",
        "part.x",
    ),
    ("network_with_height", "**settings", "**settings", "epochs=5"),
]
SOUND = [
    ("promised_and_delivered", VALIDATION_RMSE, f"round({VALIDATION_RMSE}, 2)"),
    ("minibatch_descent", "default_rng(0)", "default_rng()", "0.1 *", "0.05 *"),
    ("train_to_goal", "epochs=100, data", "epochs=50, data"),
    (
        "train_to_goal",
        "run = run.resume(epochs=100, data=data)\n        run.save(file)",
        "run.resume(100, data).save(file)\n        run = coolant.load(file)",
    ),
]


@pytest.mark.parametrize("answer", UNSOUND, ids=lambda answer: f"{answer[0]}: {answer[1]}")
def test_an_unsound_answer_fails_for_what_it_did(answer):
    name, words, *changes = answer
    verdict = verdict_on(name, *changes)
    assert verdict.status == "not right yet" and words in str(verdict), verdict


@pytest.mark.parametrize("answer", SOUND, ids=lambda answer: answer[0])
def test_a_sound_answer_passes(answer):
    verdict = verdict_on(*answer)
    assert verdict.status == "passed", verdict


def test_forgetting_to_keep_the_resumed_run_is_stopped_soon_and_not_run_again(capsys):
    def train_to_goal(data, file, goal):
        run = coolant.experiment(data, learning_rate=0.1, epochs=100)
        while run.validation_report(data).rmse >= goal:
            run.resume(100, data)
            run.save(file)
        return run

    with recording(coolant.Run, "resume") as calls:
        exercises.check("train_to_goal", train_to_goal)
        assert len(calls) == 10
        assert exercises.reveal("train_to_goal", train_to_goal) is not train_to_goal
        assert len(calls) == 10
    said = capsys.readouterr().out
    assert said.startswith("Stopped. Your code went from epoch 100 to 200, 10 times over.")
    assert "`run = run.resume(...)`" in said
