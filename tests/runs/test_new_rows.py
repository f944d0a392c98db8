"""A row that a run has trained on is never scored as held out."""

import numpy as np
import pandas as pd
import pytest

import coolant
from coolant.cooling import INPUTS, TARGET
from coolant.runs import seen_rows
from coolant.tables.data import Data, Rows
from tests import FIXTURES

TABLE = coolant.generate(500, seed=3)


def first(rows, table=TABLE, inputs=INPUTS):
    return coolant.split(table[:rows], inputs, TARGET)


def reloaded(run, path):
    run.save(path)
    return coolant.load(path)


def as_version_1(run, path):
    """What the first release saved of this run: nothing about which rows it has trained on."""
    run = reloaded(run, path)
    run.saved_fingerprint = run.fingerprint
    run.saved_trained_on = None
    run.trained_earlier = np.empty(0, np.uint64)
    return reloaded(run, path)


@pytest.mark.parametrize("through_files", [False, True])
def test_a_table_that_keeps_growing_is_scored_on_untrained_rows_only(tmp_path, through_files):
    run = coolant.experiment(first(240), epochs=20)
    trained = set(run.data.train.index)
    for rows in (330, 500):
        grown = first(rows)
        run = reloaded(run, tmp_path / "run.npz") if through_files else run
        run = run.resume(5, grown, new_rows=True)
        assert trained & set(grown.test.index)
        for part in ("validation", "test"):
            fresh = TABLE.loc[[row for row in getattr(grown, part).index if row not in trained]]
            expected = coolant.score(fresh[TARGET], run.predict(fresh)).rmse
            for each in (run, reloaded(run, tmp_path / "run.npz")):
                report = getattr(each, f"{part}_report")(grown)
                assert (report.rows, report.rmse) == (len(fresh), pytest.approx(expected))
        unit = run.scaler.spread[-1]
        assert run.validation_mse**0.5 * unit == pytest.approx(run.validation_report().rmse)
        assert len(run.data) == rows
        trained |= set(run.data.train.index)


def test_rows_are_remembered_across_a_table_that_lacks_them():
    run = coolant.experiment(first(240), epochs=2)
    elsewhere = run.resume(2, first(100, TABLE[400:]), new_rows=True)
    back = elsewhere.resume(2, first(330), new_rows=True)
    assert not set(back.data.test.index) & set(run.data.train.index)


@pytest.mark.parametrize("start", [0, 240], ids=["grown", "new rows only"])
@pytest.mark.parametrize("through_files", [False, True])
def test_a_trained_group_is_never_held_out(tmp_path, start, through_files):
    ships = np.where(TABLE.index < 240, TABLE.index % 12, TABLE.index % 30)
    table = TABLE.assign(ship=[f"Ship {ship}" for ship in ships])
    run = coolant.experiment(coolant.split(table[:240], INPUTS, TARGET, group="ship"), epochs=2)
    trained = set(ships[run.data.train.index])
    run = reloaded(run, tmp_path / "run.npz") if through_files else run
    table["ship"] = table["ship"].str.upper()
    grown = coolant.split(table[start:], INPUTS, TARGET, group="ship")
    further = run.resume(2, grown, new_rows=True)
    held = [*grown.validation.index, *grown.test.index]
    untrained = [row for row in held if ships[row] not in trained]
    assert [*further.data.validation.index, *further.data.test.index] == untrained != held
    assert reloaded(further, tmp_path / "run.npz").test_report(grown) == further.test_report()


def test_rows_trained_at_random_take_their_group_along():
    table = TABLE.assign(ship=TABLE.index % 100)
    run = coolant.experiment(first(60), epochs=2)
    further = run.resume(2, coolant.split(table, INPUTS, TARGET, group="ship"), new_rows=True)
    assert not set(further.data.test.index % 100) & set(run.data.train.index)


DAYS = pd.date_range("2024-01-01", periods=500)


@pytest.mark.parametrize("days", [range(500), DAYS, DAYS.tz_localize("CET"), DAYS.to_period()])
def test_a_trained_period_is_never_held_out(tmp_path, days):
    table = TABLE.assign(day=days)

    def by_time(rows):
        return coolant.split(table[rows], INPUTS, TARGET, time="day")

    run = coolant.experiment(by_time(slice(100, 500, 2)), epochs=2)  # even days, 100 to 338
    run = reloaded(run, tmp_path / "run.npz")
    odd_days = by_time(slice(1, 500, 2))
    further = run.resume(2, odd_days, new_rows=True)
    assert (odd_days.validation.index.min(), further.data.validation.index.min()) == (301, 339)
    assert reloaded(further, tmp_path / "run.npz").test_report(odd_days) == further.test_report()
    with pytest.raises(ValueError, match="group or period"):
        run.resume(2, by_time(slice(1, 300, 2)), new_rows=True)
    assert run.resume(2, by_time(slice(0, 100)), new_rows=True).test_report().rows == 20


def test_starting_from_a_run_is_no_way_round_it():
    run = coolant.experiment(first(240), epochs=2)
    further = coolant.Training(first(330), coolant.Settings(epochs=4), start=run).finish()
    assert not set(further.data.test.index) & set(run.data.train.index)


def test_rows_are_known_after_a_change_in_the_last_digit_and_of_the_levels():
    ships = np.where(TABLE.index < 240, "b", "a").astype(object)
    ships[::2] = "c"
    table, inputs = TABLE.assign(ship=ships), [*INPUTS, "ship"]
    run = coolant.experiment(first(240, table, inputs), epochs=2)
    table[TARGET] = np.nextafter(table[TARGET], 0)
    further = run.resume(2, first(500, table, inputs), new_rows=True)
    test = further.data.test
    assert not set(test.index) & set(run.data.train.index)
    assert further.levels == {"ship": ("b", "c")}
    assert np.allclose(further.predict(test.x), further.predict(table.loc[test.index]))


def test_with_no_untrained_row_left_it_refuses():
    run = coolant.experiment(epochs=1)
    swapped = Data(INPUTS, TARGET, run.data.test, run.data.validation, run.data.train)
    with pytest.raises(ValueError, match="already trained on every test row"):
        run.resume(1, swapped, new_rows=True)


def test_early_stopping_starts_again_on_new_rows():
    run = coolant.experiment(first(100), early_stopping=True, learning_rate=0.3, epochs=300)
    noisier = coolant.split(coolant.generate(seed=9, noise=5), INPUTS, TARGET)
    further = run.resume(20, noisier, new_rows=True)
    assert further.validation_mse == further.history["validation_mse"][300:].min()


def test_a_version_1_run_trains_on_new_rows_but_gives_no_score(tmp_path):
    old = as_version_1(coolant.experiment(first(240), epochs=5), tmp_path / "old.npz")
    assert old.test_report(first(240)).rows == 48
    blind = old.resume(5, first(330), new_rows=True)
    assert np.isnan(blind.validation_mse) and blind.train_mse < old.train_mse
    for run in (blind, reloaded(blind, tmp_path / "new.npz")):
        with pytest.raises(ValueError, match=r"does not list.*resume\(0, original_data\)"):
            run.test_report(first(330))
    assert old.resume(0, first(240)).resume(5, first(330), new_rows=True).test_report().rows < 66


def test_a_version_1_run_that_had_already_moved_gives_no_score(tmp_path):
    moved = coolant.experiment(first(240), epochs=5).resume(
        5, first(500, TABLE * 1.01), new_rows=True
    )
    old = as_version_1(moved, tmp_path / "old.npz")
    with pytest.raises(ValueError, match="may have trained on"):
        old.test_report(first(500, TABLE * 1.01))


def test_the_version_1_fixture_knows_the_lessons_rows():
    grown = coolant.split(coolant.generate(330), INPUTS, TARGET)
    further = coolant.load(FIXTURES / "checkpoint-v1.npz").resume(1, grown, new_rows=True)
    untrained = set(grown.test.index) - set(coolant.lesson_data().train.index)
    assert further.test_report().rows == len(untrained) < len(grown.test)


def test_the_stored_hash_is_the_documented_one():
    rows = Rows([[1.5, -0.0]], [-3.25])
    expected = 0
    for bits in (0x3FF8 << 48, 0, 0xC00A << 48):
        expected = (expected + ((bits + 2**19) >> 20) + 1) * 0x9E3779B97F4A7C15 % 2**64
        expected ^= expected >> 32
    assert seen_rows.hashes(Data(("a", "b"), "y", rows, rows, rows), "train") == [expected]


def test_rows_with_gaps_are_known_although_the_new_table_has_other_medians(tmp_path):
    table = TABLE.assign(inlet_c=TABLE["inlet_c"].mask((TABLE.index % 3 == 0) & (TABLE.index < 60)))
    run = reloaded(coolant.experiment(first(100, table), epochs=2), tmp_path / "run.npz")
    further = run.resume(2, first(500, table), new_rows=True)
    held = [*further.data.validation.index, *further.data.test.index]
    assert not set(held) & set(first(100, table).train.index)
    for rows in (further.data.train, further.data.test):
        np.testing.assert_array_equal(rows.x, run.encoding.encode(table.loc[rows.index]))


def test_by_time_and_group_no_trained_group_or_period_is_held_out():
    table = TABLE.assign(day=TABLE.index, ship=TABLE.index % 5 + TABLE.index // 100 * 5)
    run = coolant.experiment(coolant.split(table[:420], INPUTS, TARGET, time="day"), epochs=1)
    both = coolant.split(table[100:], INPUTS, TARGET, time="day", group="ship", warn=False)
    data = run.resume(1, both, new_rows=True).data
    assert data.train.time.max() < data.validation.time.min()
    assert not set(data.train.group) & {*data.validation.group, *data.test.group}
