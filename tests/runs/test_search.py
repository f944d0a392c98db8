"""The size search: its results, its file and its workers."""

import errno
import multiprocessing
import re
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import coolant
from coolant.runs import search as module
from coolant.runs.search import FULL_GRID, search
from coolant.tables.data import Rows
from tests import FIXTURES, ROOT

FIXTURE = FIXTURES / "search-v1.csv"
SIZES = [2, 5, (4, 3)]
SETTINGS = {"epochs": 5, "optimizer": "adam", "batch_size": 32}


def small(path, sizes=SIZES, data=None, **changes):
    return search(data, path, sizes, **{"progress": None} | SETTINGS | changes)


def assert_same(a, b):
    pd.testing.assert_frame_equal(a.runs, b.runs, check_exact=True)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "探索 results.csv"


@pytest.fixture
def trained(monkeypatch):
    """The settings of each run that really is trained."""
    jobs, train = [], module._train
    monkeypatch.setattr(module, "_train", lambda data, job: jobs.append(job) or train(data, job))
    return jobs


def test_each_row_is_an_ordinary_experiment_scored_on_validation():
    found = small(None)
    assert list(found.runs["network"]) == ["3-2-1"] * 3 + ["3-5-1"] * 3 + ["3-4-3-1"] * 3
    assert list(found.runs["seed"]) == [42, 43, 44] * 3
    for row in found.runs.itertuples():
        hidden = found.settings[row.network].hidden
        run = coolant.experiment(
            hidden=hidden, seed=row.seed, shuffle_seed=row.shuffle_seed, **SETTINGS
        )
        assert row.validation_rmse == pytest.approx(run.validation_report().rmse, rel=1e-12)


def test_the_ranking_orders_by_the_mean_and_gives_the_spread():
    found = small(None)
    errors = found.runs["validation_rmse"].to_numpy().reshape(3, 3)
    order = errors.mean(axis=1).argsort()
    expected = [errors.mean(1), errors.std(1, ddof=1), errors.min(1), errors.max(1), [0] * 3]
    assert np.allclose(found.ranking, np.transpose(expected)[order])
    assert found.best == SIZES[order[0]]
    assert repr(found).splitlines()[2].startswith(found.ranking.index[0])


def test_the_default_is_20_to_120_neurons_then_two_layers():
    found = search(None, None, epochs=0, progress=None)
    assert [settings.hidden for settings in found.settings.values()] == list(FULL_GRID)
    assert (FULL_GRID[0], FULL_GRID[10], FULL_GRID[11]) == (20, 120, (20, 10))
    assert len(found.runs) == 3 * len(FULL_GRID)


def test_progress_is_printed_unless_switched_off(capsys):
    small(None)
    assert capsys.readouterr().out == ""
    search(None, None, [2], epochs=1)
    shown = capsys.readouterr().out
    assert "] 0 of 3 runs\r" in shown
    assert shown.endswith("#] 3 of 3 runs\n")


def test_an_interrupted_search_continues_without_repeating(path, trained):
    def interrupt(done, total):
        assert len(path.read_bytes().splitlines()) == 1 + done
        if done == 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt, match=r"after 4 of 9 runs.*same search again") as caught:
        small(path, progress=interrupt)
    assert caught.value._render_traceback_() == [str(caught.value)]
    seen = []
    continued = small(path, progress=lambda *counts: seen.append(counts))
    assert seen == [(done, 9) for done in range(4, 10)]
    assert len(trained) == len(set(trained)) == 9
    assert_same(continued, small(None))


@pytest.mark.parametrize("cut", [1, 2, 40, 170, 200])
def test_a_half_written_last_line_is_trained_again(path, trained, cut):
    whole, written = small(path), path.read_bytes()
    path.write_bytes(written[:-cut])
    assert_same(small(path), whole)
    assert (len(trained), path.read_bytes()) == (10, written)


def test_a_wider_grid_adds_and_a_narrower_one_only_reads(path, trained):
    small(path, [2, 2, [2]], repeats=2)
    assert len(trained) == 2
    small(path)
    narrow = small(path, [5], repeats=1)
    assert len(trained) == 9
    assert_same(narrow, small(None, [5], repeats=1))
    assert_same(small(path, seed=43), small(None, seed=43))


@pytest.mark.parametrize(
    "change",
    [
        {"epochs": 6},
        {"learning_rate": 0.030000001},
        {"activation": "logistic"},
        {"slope": 2},
        {"scaling": "minmax"},
        {"minmax_range": (0, 2)},
        {"optimizer": "sgd"},
        {"batch_size": None},
        {"weight_decay": 0.01},
        {"early_stopping": True},
    ],
)
def test_other_settings_are_refused_by_name(path, change):
    small(path, [2])
    before = path.read_bytes()
    with pytest.raises(ValueError, match=f"other settings: {next(iter(change))}="):
        small(path, [2], **change)
    assert path.read_bytes() == before


def test_other_data_is_refused(path):
    lesson = coolant.lesson_data()
    small(path, [2])
    for other in (
        replace(lesson, train=Rows(lesson.train.x, lesson.train.y + 1e-9)),
        replace(lesson, validation=lesson.test),
        replace(lesson, scale_groups=("Q", "m", "T", "T")),
    ):
        with pytest.raises(ValueError, match="other data"):
            small(path, [2], other)


def test_test_rows_reach_neither_the_file_nor_a_worker(path, monkeypatch):
    lesson, sent, train = coolant.lesson_data(), [], module._train
    monkeypatch.setattr(module, "_train", lambda data, job: sent.append(data) or train(data, job))
    first = small(path)
    assert not np.isin(sent[0].test.y, lesson.test.y).any()
    assert_same(small(path, data=replace(lesson, test=lesson.train)), first)


@pytest.mark.parametrize(
    "content", [b"a,b\n1,2\n", b"my notes", b"\xff\xfe\x00\n", b"a\rb\n", b"\n"]
)
def test_a_foreign_file_is_left_alone(path, content):
    path.write_bytes(content)
    with pytest.raises(ValueError, match="not the file of a Coolant search"):
        small(path)
    assert path.read_bytes() == content


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"search-1", b"search-2", "newer Coolant"),
        (b"3-5-1,42", b"3-5-1,x", "damaged in line 5"),
        (b"3-5-1,42,0,", b"3-5-1,42,0,-", "damaged in line 5"),
        (b",False,", b",", "damaged in line 2"),
    ],
)
def test_a_newer_or_damaged_file_is_left_alone(path, old, new, message):
    content = FIXTURE.read_bytes().replace(old, new) + b"coolant-sea"
    path.write_bytes(content)
    with pytest.raises(ValueError, match=message):
        small(path)
    assert path.read_bytes() == content


def test_a_diverged_run_is_a_result_and_ranks_last(path, trained):
    def wild():
        return search(None, path, [60, 1], learning_rate=0.6, epochs=600, progress=None)

    found = wild()
    assert found.ranking["diverged"].to_dict() == {"3-1-1": 0, "3-60-1": 3}
    assert found.best == 1
    assert_same(wild(), found)
    assert len(trained) == 6
    assert coolant.read_table(path)["validation_rmse"].isna().sum() == 3
    with pytest.raises(ValueError, match="Every run diverged"):
        _ = search(None, None, [6], learning_rate=50, progress=None).best


def test_one_diverged_repeat_outweighs_a_good_mean():
    runs = {"network": list("aabb"), "validation_rmse": [1, np.nan, 2, 2], "diverged": [0, 1, 0, 0]}
    assert list(module.Search(pd.DataFrame(runs), {}).ranking.index) == ["b", "a"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"sizes": []}, "sizes must be a list"),
        ({"sizes": 20}, "sizes must be a list"),
        ({"sizes": [2, 0]}, "hidden must be"),
        ({"sizes": range(10**12)}, "at most 10,000 runs"),
        ({"repeats": 0}, "repeats must be"),
        ({"hidden": 3}, "sizes="),
        ({"epoch": 3}, "no setting 'epoch'"),
        ({"epochs": -1}, "epochs must be"),
        ({"executor": 2}, "Executor"),
        ({"data": coolant.generate()}, "coolant.split"),
    ],
)
def test_bad_arguments_are_refused_before_a_file_is_made(path, arguments, message):
    with pytest.raises(ValueError, match=message):
        small(path, **arguments)
    assert not path.exists()


def test_the_file_is_an_ordinary_table(path):
    found = small(path)
    table = coolant.read_table(path)
    assert list(table["network"]) == list(found.runs["network"])
    assert np.allclose(table["validation_rmse"], found.runs["validation_rmse"], rtol=1e-14)


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_a_version_1_file_still_continues(path, trained, line_end):
    shutil.copy(FIXTURE, path)
    path.write_bytes(line_end.join([*path.read_bytes().splitlines(), b""]))
    found = small(path, [*SIZES, 7])
    assert {job.hidden for job in trained} == {7}
    pd.testing.assert_frame_equal(found.runs, small(None, [*SIZES, 7]).runs, rtol=1e-9)


def test_a_process_pool_gives_identical_results_and_can_be_reused(path):
    other = coolant.split(coolant.generate(seed=5), ["heat_load_kw", "inlet_c"], "outlet_c")
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert_same(small(path, executor=pool), small(None))
        assert_same(small(None, data=other, executor=pool), small(None, data=other))
    assert_same(small(path), small(None))


@pytest.mark.deployment
def test_a_dask_cluster_gives_identical_results(path):
    from distributed import Client, LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        small(path, SIZES[:1])
        assert_same(small(path, executor=client.get_executor()), small(None))
        assert_same(small(None, executor=client.get_executor()), small(None))


def test_every_worker_is_used(monkeypatch):
    all_busy, train = threading.Barrier(3, timeout=30), module._train
    monkeypatch.setattr(module, "_train", lambda *job: (all_busy.wait(), train(*job))[1])
    with ThreadPoolExecutor(3) as pool:
        assert len(small(None, executor=pool).runs) == 9


def test_a_failing_job_stops_the_rest(monkeypatch):
    started, released = [], threading.Event()

    def fail_first(data, job):
        started.append(job)
        if len(started) == 1:
            raise MemoryError
        released.wait(30)

    monkeypatch.setattr(module, "_train", fail_first)
    with ThreadPoolExecutor(1) as pool:
        with pytest.raises(MemoryError):
            small(None, executor=pool)
        released.set()
    assert len(started) <= 2


def test_a_second_search_on_the_same_file_is_refused(path):
    script = f"import coolant, sys; coolant.search(None, sys.argv[1], [9], **{SETTINGS})"

    def intrude(done, total):
        if done == 2:
            with pytest.raises(ValueError, match="in use by another search"):
                small(path)
            other = subprocess.run([sys.executable, "-c", script, path], capture_output=True)
            assert b"in use by another search" in other.stderr

    assert_same(small(path, progress=intrude), small(None))
    assert_same(small(path), small(None))
    assert len(path.read_bytes().splitlines()) == 10


@pytest.mark.parametrize("code", [errno.ENOLCK, errno.EOPNOTSUPP])
def test_a_drive_without_locks_still_holds_a_search(path, trained, monkeypatch, code):
    def refuse(*_):
        raise OSError(code, "No locks available")

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", refuse)
    assert_same(small(path), small(path))
    assert len(trained) == 9


POOLED = """
import os, signal, time, coolant
from concurrent.futures import ProcessPoolExecutor

def press_stop(done, total):
    if done == total:  # both workers are idle, which is when they would print a traceback
        os.killpg(0, signal.SIGINT)  # as Jupyter does; this group holds only the script's processes
        time.sleep(60)

signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    with {pool} as pool:
        coolant.search(None, None, [2, 3, 4], executor=pool, progress=press_stop)
except KeyboardInterrupt as stop:
    print(stop)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs process groups, and workers that fork")
def test_stopping_the_documented_pool_prints_no_traceback():
    page = (ROOT / "docs" / "search-results.md").read_text(encoding="utf-8")
    pool = re.search(r"(?s)with (ProcessPoolExecutor.*?) as pool", page)[1]
    script = POOLED.format(pool=pool)
    ended = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, start_new_session=True
    )
    assert "stopped after 9 of 9 runs" in ended.stdout
    assert ended.stderr == ""


def test_the_later_settings_are_searched_and_continued(path, trained):
    later = {"weight_decay": 0.01, "early_stopping": True, "activation": "relu"}
    found = small(path, [5], repeats=1, learning_rate=0.5, **later)
    run = coolant.experiment(hidden=5, learning_rate=0.5, **SETTINGS, **later)
    assert found.runs["validation_rmse"][0] == pytest.approx(run.validation_report().rmse)
    assert_same(small(path, [5], repeats=1, learning_rate=0.5, **later), found)
    assert len(trained) == 1


def test_an_explosion_counts_as_diverged_also_in_a_file_of_the_first_release(path):
    def wild():
        return search(None, path, [6], repeats=1, learning_rate=1, epochs=100, progress=None)

    assert wild().runs["diverged"].all()
    path.write_bytes(path.read_bytes().replace(b",,,True", b",1.7e48,1.7e48,False"))
    assert b"False" in path.read_bytes() and wild().runs["diverged"].all()
