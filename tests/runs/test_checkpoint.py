"""Saving, loading and resuming."""

import json
import pickle
import subprocess
import sys
import tarfile
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import coolant
from coolant.cooling import INPUTS, TARGET
from coolant.runs import checkpoint_file
from coolant.tables.encoding import Input
from tests import FIXTURES

FIXTURE = FIXTURES / "checkpoint-v1.npz"
DEEP = {"hidden": (5, 3), "activation": "logistic", "slope": 1.5, "scaling": "minmax"}
RECIPES = [
    {},
    {"batch_size": 1, "learning_rate": 0.005},
    {"batch_size": 25, "shuffle_seed": 7},
    {"optimizer": "adam"},
    {**DEEP, "optimizer": "adam", "batch_size": 32, "minmax_range": (-1, 1)},
    {"activation": "relu", "weight_decay": 0.01, "optimizer": "adam", "batch_size": 40},
    {"early_stopping": True, "optimizer": "adam", "learning_rate": 0.3},
    {"early_stopping": True, "batch_size": 8, "learning_rate": 0.2},
]


def own_data(seed=1, inputs=INPUTS):
    return coolant.split(coolant.generate(200, seed), inputs, TARGET)


def state(run):
    """Everything that a checkpoint must carry, down to the bit."""
    arrays = [run.network.parameters, run.progress.adam_sums, run.history.to_numpy()]
    arrays += [run.scaler.centre, run.scaler.spread, run.input_range]
    counters = run.progress.shuffle_state, run.progress.adam_steps, run.kept_epoch
    names = run.inputs, run.target, run.fingerprint
    arrays += [run.trained_on, run.trained_earlier]
    return [a.tobytes() for a in arrays], counters, names, run.settings


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "run.npz"
    coolant.experiment(own_data(), hidden=2, epochs=3, optimizer="adam").save(path)
    return path


def rewrite(path, header=(), **arrays):
    with np.load(path) as stored:
        held = dict(stored)
    held["header"] = json.dumps(json.loads(held["header"].item()) | dict(header))
    np.savez(path, **{name: a for name, a in (held | arrays).items() if a is not None})


def test_resuming_in_a_new_process_equals_one_run_bit_for_bit(tmp_path):
    for k, recipe in enumerate(RECIPES):
        coolant.experiment(own_data(), epochs=7, **recipe).save(tmp_path / f"{k}.npz")
    script = f"""
import pathlib, coolant
data = coolant.split(coolant.generate(200, 1), {INPUTS!r}, {TARGET!r})
for path in list(pathlib.Path().glob("*.npz")):
    coolant.load(path).resume(5, data).save(path)
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    for k, recipe in enumerate(RECIPES):
        unbroken = coolant.experiment(own_data(), epochs=12, **recipe)
        assert state(coolant.load(tmp_path / f"{k}.npz")) == state(unbroken), recipe


@pytest.mark.parametrize("recipe", RECIPES)
def test_any_number_of_stops_changes_nothing(tmp_path, recipe):
    run = coolant.experiment(epochs=0, **recipe)
    for epochs in (1, 0, 3, 2):
        run.save(tmp_path / "run.npz")
        run = coolant.load(tmp_path / "run.npz").resume(epochs)
    assert state(run) == state(coolant.experiment(epochs=6, **recipe))


def test_early_stopping_resumes_from_its_last_weights_and_not_its_best(tmp_path):
    recipe = {"early_stopping": True, "optimizer": "adam", "learning_rate": 0.3, "batch_size": 16}
    coolant.experiment(epochs=20, **recipe).save(tmp_path / "run.npz")
    run = coolant.load(tmp_path / "run.npz")
    assert run.kept_epoch < 20
    assert state(run.resume(20)) == state(coolant.experiment(epochs=40, **recipe))


def test_a_killed_save_leaves_the_earlier_file_whole(saved):
    before = saved.read_bytes()
    script = """
import sys, numpy, coolant
def write_half(file, **arrays):
    file.write(b"PK half a checkpoint")
    file.flush()
    print("writing", flush=True)
    sys.stdin.read()
numpy.savez = write_half
coolant.experiment(epochs=1).save(sys.argv[1])
"""
    command = [sys.executable, "-c", script, str(saved)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as saving:
        assert saving.stdout.readline().strip() == b"writing"
        saving.kill()
        saving.wait()
    assert saved.read_bytes() == before
    assert coolant.load(saved).settings.epochs == 3


def test_a_full_disk_leaves_the_earlier_file_and_no_draft(saved, monkeypatch):
    def fail(file, **arrays):
        file.write(b"PK")
        raise OSError("No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr(np, "savez", fail)
    with pytest.raises(OSError, match="No space"):
        coolant.experiment(epochs=1).save(saved)
    assert [path.read_bytes() for path in saved.parent.iterdir()] == [before]


class Trap:
    """Unpickling this makes a file."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize("where", ["whole file", "header", "parameters"])
def test_loading_never_unpickles(saved, where):
    trap = Trap(saved.with_name("sprung"))
    if where == "whole file":
        saved.write_bytes(pickle.dumps(trap))
    else:
        with np.load(saved) as stored:
            held = dict(stored)
        np.savez(saved, **held | {where: np.array([trap])})
    with pytest.raises(ValueError, match=r"damaged|not a Coolant checkpoint"):
        coolant.load(saved)
    assert not trap.path.exists()


def test_a_missing_file_or_a_folder_is_named(tmp_path):
    for path in (tmp_path / "absent.npz", tmp_path):
        with pytest.raises(ValueError, match="There is no file"):
            coolant.load(path)


def test_a_cut_file_is_called_truncated_and_may_be_replaced(saved):
    whole = saved.read_bytes()
    for length in [*range(400, len(whole), 211), len(whole) - 1]:
        saved.write_bytes(whole[:length])
        with pytest.raises(ValueError, match="truncated"):
            coolant.load(saved)
    coolant.experiment(epochs=1).save(saved)
    assert coolant.load(saved).settings.epochs == 1


def test_a_flipped_bit_never_gives_another_run(saved):
    whole, expected, refused = saved.read_bytes(), state(coolant.load(saved)), 0
    rng = np.random.default_rng(0)
    for position in [*rng.integers(len(whole), size=200), *range(len(whole) - 130, len(whole))]:
        changed = bytearray(whole)
        changed[position] ^= 1 << int(rng.integers(8))
        saved.write_bytes(changed)
        try:
            loaded = coolant.load(saved)
        except ValueError as error:
            assert "checkpoint" in str(error)
            refused += 1
        else:
            assert state(loaded) == expected
    assert refused > 200


def archive_of_checkpoint(opener, adder):
    def make(path):
        with opener(path, "w") as archive:
            getattr(archive, adder)(FIXTURE, "run.npz")

    return make


@pytest.mark.parametrize(
    "make",
    [
        lambda path: path.write_text("flow,load\n1,2\n", encoding="utf-8"),
        lambda path: np.savez(path, weights=np.ones(3)),
        lambda path: np.savez(path, header=json.dumps({"format": "other", "version": 1})),
        lambda path: np.savez(path, header="[1, 2]"),
        archive_of_checkpoint(zipfile.ZipFile, "write"),
        archive_of_checkpoint(tarfile.open, "add"),
    ],
)
def test_a_foreign_file_is_neither_loaded_nor_replaced(tmp_path, make):
    path = tmp_path / "mine.npz"
    make(path)
    before = path.read_bytes()
    with pytest.raises(ValueError, match="not a Coolant checkpoint"):
        coolant.load(path)
    with pytest.raises(ValueError, match="Nothing was saved"):
        coolant.experiment(epochs=1).save(path)
    assert path.read_bytes() == before


def test_a_newer_file_is_neither_loaded_nor_replaced(saved):
    rewrite(saved, {"version": 4}, parameters=None)
    before = saved.read_bytes()
    with pytest.raises(ValueError, match=r"newer Coolant.*version 4.*Upgrade"):
        coolant.load(saved)
    with pytest.raises(ValueError, match="Nothing was saved"):
        coolant.experiment(epochs=1).save(saved)
    assert saved.read_bytes() == before


@pytest.mark.parametrize(
    ("header", "arrays", "fault"),
    [
        ({}, {"parameters": np.ones(3)}, "parameters should be floats of the shape"),
        ({}, {"parameters": np.full(11, np.nan)}, "parameters must be finite"),
        ({}, {"parameters": np.array(["1"] * 11)}, "parameters should be floats"),
        ({}, {"history": np.ones((2, 4))}, "history should be"),
        ({}, {"scaler": np.zeros((2, 4))}, "spread"),
        ({}, {"adam_sums": None}, "no 'adam_sums'"),
        ({"settings": {}}, {}, "no 'hidden'"),
        ({"target": 3}, {}, "should be text"),
        ({"inputs": [{"name": "a"}]}, {}, "no 'levels'"),
        ({"inputs": [vars(Input("a"))]}, {}, "scaler should be"),
        ({"inputs": [vars(Input("a", cycles=("moon",)))]}, {}, "a cycle must be"),
        ({"inputs": [vars(Input("a", levels=("x",)))]}, {}, "should have levels"),
        ({"shuffle_state": -1}, {}, "shuffle_state"),
        ({"adam_steps": "3"}, {}, "adam_steps"),
        ({"version": "one"}, {}, "no format version"),
    ],
)
def test_parts_that_disagree_are_named(saved, header, arrays, fault):
    rewrite(saved, header, **arrays)
    with pytest.raises(ValueError, match=f"is damaged: .*{fault}"):
        coolant.load(saved)


def test_a_file_past_the_limit_is_not_unpacked(saved, monkeypatch):
    monkeypatch.setattr(checkpoint_file, "MAX_BYTES", 1000)
    with pytest.raises(ValueError, match="limit of 1,000 bytes"):
        coolant.load(saved)


def test_overflowed_weights_do_not_replace_good_ones(saved):
    run = coolant.load(saved)
    run.network.parameters[0] = np.inf
    with pytest.raises(ValueError, match="overflowed"):
        run.save(saved)
    assert np.isfinite(coolant.load(saved).network.parameters).all()


def test_the_name_is_used_as_given_even_for_an_empty_file(tmp_path):
    path = tmp_path / "冷却 run.model"
    path.touch()
    table = coolant.generate().rename(columns={TARGET: "出口 °C"})
    run = coolant.experiment(coolant.split(table, INPUTS, "出口 °C"), epochs=2)
    run.save(str(path))
    assert list(tmp_path.iterdir()) == [path]
    assert state(coolant.load(path)) == state(run)


def test_a_loaded_run_predicts_but_needs_its_own_rows_for_more(saved):
    run = coolant.load(saved)
    original = coolant.experiment(own_data(), hidden=2, epochs=3, optimizer="adam")
    assert run.predict([[418, 20, 20]]) == original.predict([[418, 20, 20]])
    for needs_rows in (run.test_report, run.validation_report, lambda d=None: run.resume(1, d)):
        with pytest.raises(ValueError, match="does not hold its rows"):
            needs_rows()
        with pytest.raises(ValueError, match="other rows"):
            needs_rows(own_data(seed=2))
        with pytest.raises(ValueError, match="other columns"):
            needs_rows(own_data(inputs=INPUTS[::-1]))


def test_new_rows_keep_the_scaler_and_still_need_the_same_columns(saved):
    run, new = coolant.load(saved), own_data(seed=2)
    before = state(run)
    further = run.resume(4, new, new_rows=True)
    assert np.array_equal(further.scaler.centre, run.scaler.centre)
    assert np.array_equal(further.scaler.spread, run.scaler.spread)
    assert further.settings == replace(run.settings, epochs=7)
    assert state(run) == before
    further.save(saved)
    assert coolant.load(saved).validation_report(new).rmse == further.validation_report().rmse
    with pytest.raises(ValueError, match="other columns"):
        run.resume(1, own_data(inputs=INPUTS[:2]), new_rows=True)


def test_a_version_1_file_still_predicts_and_resumes():
    run = coolant.load(FIXTURE)
    fresh = coolant.experiment(epochs=20, **RECIPES[4])
    assert run.settings == fresh.settings
    assert run.predict([[418, 20, 20]]) == pytest.approx(fresh.predict([[418, 20, 20]]), rel=1e-9)
    assert np.allclose(run.resume(5).history, fresh.resume(5).history, rtol=1e-9, atol=0)


def version_2_data():
    table = pd.read_csv(FIXTURE.with_name("checkpoint-v2-rows.csv"), dtype=str)
    table = table.assign(**{name: table[name].map(float) for name in ("speed", "swell", "fuel")})
    return coolant.split(table, ["speed", "hull", "swell"], "fuel")


def test_a_version_2_run_still_predicts_resumes_and_knows_its_earlier_rows():
    run, data = coolant.load(FIXTURE.with_name("checkpoint-v2.npz")), version_2_data()
    assert (run.kept_epoch, run.settings.epochs, run.settings.weight_decay) == (17, 30, 0.01)
    assert run.predict([[14, "foul", 2.0]]) == pytest.approx(21.49795470)
    assert run.test_report(data).rows == 8 < len(data.test)
    assert run.resume(3, data).losses[-1, 0] == pytest.approx(0.6201366251)


def test_a_version_2_fit_still_predicts_and_reports():
    model = coolant.load(FIXTURE.with_name("checkpoint-v2-fit.npz"))
    assert model.interval([[14, "foul", 2.0]])[1] == pytest.approx(23.07480193)
    assert model.test_report(version_2_data()).rmse == pytest.approx(1.88727608)
    assert next(iter(model.importance)) == "speed"


def test_a_version_2_run_split_by_time_still_knows_the_period_it_trained_on():
    run = coolant.load(FIXTURE.with_name("checkpoint-v2-by-time.npz"))
    assert run.periods.tolist() == [[0, 143]]


def version_3_table():
    return coolant.read_table(FIXTURES / "checkpoint-v3-rows.csv")


def test_a_version_2_run_on_a_file_with_codes_and_gaps_resumes_after_the_upgrade_step():
    run, table = coolant.load(FIXTURES / "checkpoint-v2-codes.npz"), version_3_table()

    def rows(**answers):
        return coolant.split(table, ["load", "grade"], "fuel", time="date", warn=False, **answers)

    assert run.predict([[500, "2.50"]]) == pytest.approx(14.46992682)
    with pytest.raises(ValueError, match='gaps="drop"'):
        run.resume(5, rows(missing=[-200]))
    with pytest.raises(ValueError, match="same values taken as missing"):
        run.resume(5, rows(keep=[-200], gaps="drop"))
    further = run.resume(5, rows(missing=[-200], gaps="drop"))
    assert further.losses[-1, 0] == pytest.approx(0.3188083837)
    # As it always did, it predicts nothing for a gap. The answer about -200 now stays with it.
    predicted = coolant.predict_table(further, table.loc[[3, 4, 9, 12]])
    assert predicted["predicted fuel"].isna().tolist() == [False, True, True, True]


def test_version_3_files_still_predict_report_and_resume():
    inputs, row = ["date", "load", "grade"], [["2024-06-01", -200, "2.50"]]
    data = coolant.split(version_3_table(), inputs, "fuel", time="date", missing=[-200])
    model = coolant.load(FIXTURES / "checkpoint-v3-fit.npz")
    assert model.predict(row) == pytest.approx(19.08938059)
    assert model.interval(row)[1] == pytest.approx(19.79854851)
    assert model.test_report(data).rmse == pytest.approx(0.83695098)
    run = coolant.load(FIXTURES / "checkpoint-v3.npz")
    assert run.predict(row) == pytest.approx(17.54761634)
    assert run.resume(3, data).losses[-1, 0] == pytest.approx(0.0933998326)
