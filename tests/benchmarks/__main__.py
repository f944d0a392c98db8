"""Print benchmarks as Markdown: python -m tests.benchmarks [TOPIC ...] [--slow] [--save]."""

import argparse
import json
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

from threadpoolctl import threadpool_limits

from tests.benchmarks.harness import SAVED

TOPICS = sorted({path.stem for path in Path(__file__).parent.glob("[a-z]*.py")} - {"harness"})

parser = argparse.ArgumentParser(prog="python -m tests.benchmarks")
parser.add_argument("topics", nargs="*", help=f"any of: {', '.join(TOPICS)}; all by default")
parser.add_argument("--slow", action="store_true", help="add the jobs that take minutes")
parser.add_argument("--save", action="store_true", help="keep the rows that the docs quote from")

if __name__ == "__main__":
    arguments = parser.parse_args()
    if unknown := set(arguments.topics) - set(TOPICS):
        parser.error(f"no such topic: {', '.join(sorted(unknown))}")
    for topic in arguments.topics or TOPICS:
        module = import_module(f"tests.benchmarks.{topic}")
        print(f"\n## {topic}\n\n| work | Coolant | peer | ratio | target |\n|---|---|---|---|---|")
        rows = []
        with threadpool_limits(1):
            for name in ["measure", "measure_slow"] if arguments.slow else ["measure"]:
                for row in getattr(module, name, list)():
                    print(row, flush=True)
                    rows.append(json.dumps(asdict(row), ensure_ascii=False, default=float))
        if arguments.save:
            SAVED.mkdir(exist_ok=True)
            (SAVED / f"{topic}.json").write_text("[\n" + ",\n".join(rows) + "\n]\n", "utf-8")
