"""Fetch the pinned parts, and pack them with the course and src/ into a folder of the site."""

import gzip
import hashlib
import json
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterable
from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
CACHE = ROOT / "build" / "parts"
PYODIDE = HERE / "node_modules" / "pyodide"
WHEELS_FOR = ["--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14"]
UNUSED = re.compile(r"(^|/)(tests|f2py|include|_examples|_pyinstaller)/|\.(pyi|pxd|a)$")


class MissingPartError(RuntimeError):
    """Says what the build needs and could not get."""


def build(folder: Path) -> None:
    """Write all that a live page loads. Names hold a digest, so no cache serves an old part."""
    _install_npm_parts()
    python = _python()
    shutil.copytree(python, folder / python.name)
    with tempfile.TemporaryDirectory() as scratch:
        skip = shutil.ignore_patterns("__pycache__", "data", "notebooks", "command")
        shutil.copytree(ROOT / "coolant", Path(scratch, "coolant"), ignore=skip)
        stations = Path("coolant", "data", "japan-stations")  # for chapter 18
        only_readings = shutil.ignore_patterns("sweep.csv")
        shutil.copytree(ROOT / stations, scratch / stations, ignore=only_readings)
        solutions = Path("notebooks", "solutions")
        shutil.copytree(ROOT / solutions, scratch / solutions, ignore=skip)
        shutil.copytree(HERE / "kernel", Path(scratch, "kernel"), ignore=skip)
        release = _digest([*_files(Path(scratch)), *_files(HERE / "src"), *_pins()])
        _compile(Path(scratch))
        course = _pack(Path(scratch), folder / f"course-{release}.pack")
    counted = [path for path in _files(folder) if path.suffix in (".wasm", ".zip", ".pack")]
    parts = {
        "release": release,
        "python": f"{python.name}/",
        "course": course.name,
        "sizes": {path.name: path.stat().st_size for path in counted},
    }
    _run(
        "bundle the scripts in docs/site/src",
        "node",
        "bundle.mjs",
        folder.resolve(),
        json.dumps(parts),
    )


def _install_npm_parts() -> None:
    stamp = HERE / "node_modules" / f".installed-{_digest([HERE / 'package-lock.json'])}"
    if not stamp.exists():
        _run("fetch the parts in docs/site/package.json", "npm", "ci", "--ignore-scripts")
        stamp.touch()


def _python() -> Path:
    """Pyodide, its standard library and the wheels, all compiled. Kept until a pin changes."""
    done = CACHE / f"python-{_digest(_pins())}"
    if done.exists():
        return done
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        wheels, sources, packed = (Path(scratch, name) for name in ("wheels", "sources", "packed"))
        download = [sys.executable, "-m", "pip", "download", "--no-deps", *WHEELS_FOR]
        _run("fetch the wheels in wheels.txt", *download, "-r", "wheels.txt", "-d", wheels)
        shutil.unpack_archive(PYODIDE / "python_stdlib.zip", sources / "python_stdlib")
        for wheel in wheels.iterdir():
            with zipfile.ZipFile(wheel) as archive:
                used = [name for name in archive.namelist() if not UNUSED.search(name)]
                archive.extractall(sources / "libraries", used)
        _compile(sources)
        for compiled in list(sources.rglob("__pycache__/*.pyc")):  # these need no source
            source = compiled.parent.parent / f"{compiled.name.partition('.')[0]}.py"
            compiled.rename(source.with_suffix(".pyc"))
            source.unlink()
        packed.mkdir()
        shutil.make_archive(str(packed / "python_stdlib"), "zip", sources / "python_stdlib")
        _pack(sources / "libraries", packed / "libraries.pack")
        for name in ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"):
            shutil.copy(PYODIDE / name, packed)
        return packed.rename(done)


def _pins() -> list[Path]:
    return [HERE / name for name in ("package-lock.json", "wheels.txt", "compile.mjs", "parts.py")]


def _compile(folder: Path) -> None:
    _run("compile Python for the page", "node", "compile.mjs", folder)


def _pack(folder: Path, path: Path) -> Path:
    """A line of names and sizes, then the files. A browser opens this far faster than a zip."""
    contents = {file.relative_to(folder).as_posix(): file.read_bytes() for file in _files(folder)}
    index = json.dumps([(name, len(content)) for name, content in contents.items()])
    path.write_bytes(gzip.compress(b"".join([index.encode(), b"\n", *contents.values()]), mtime=0))
    return path


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def _digest(paths: Iterable[Path]) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:10]


def _run(purpose: str, program: str, *arguments: str | Path) -> None:
    found = shutil.which(program)
    if found is None:
        raise MissingPartError(f"`{program}` is missing. Install Node.js 20 or newer, with npm.")
    done = subprocess.run(
        [found, *arguments], cwd=HERE, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        raise MissingPartError(f"Could not {purpose}:\n{(done.stdout + done.stderr)[-2000:]}")
