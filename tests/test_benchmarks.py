"""No test runs the benchmarks, so this at least notices a name that they use and that is gone."""

from importlib import import_module

import pytest

from tests.benchmarks.__main__ import TOPICS


@pytest.mark.libraries
@pytest.mark.parametrize("topic", TOPICS)
def test_each_benchmark_imports(topic):
    module = import_module(f"tests.benchmarks.{topic}")
    assert hasattr(module, "measure") or hasattr(module, "measure_slow")
