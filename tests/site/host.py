"""Serve a built site as a plain file host would: from a subfolder, with no special headers."""

import gzip
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from tests import ROOT

SUBFOLDER = "/someone/coolant/"
# Put an answer into its editor, as another tab would.
WRITE = """([name, code]) => {
  const key = `coolant/1/answer/${name}`;
  localStorage.setItem(key, code);
  dispatchEvent(new StorageEvent('storage', {key}));
}"""


def build(folder):
    command = [sys.executable, ROOT / "docs/site/build.py", folder]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return folder


class Handler(SimpleHTTPRequestHandler):
    def send_head(self):
        host, path = self.server, self.path.partition("?")[0]
        host.asked.append(path)
        if host.held and host.held in path:
            host.release.wait()
        if not path.startswith(SUBFOLDER) or any(part in path for part in host.lost):
            return self.send_error(404)
        self.path = self.path.replace(SUBFOLDER, "/", 1)
        return super().send_head()

    def log_message(self, *_):
        pass


class Host(ThreadingHTTPServer):
    """A path that holds a text in `lost` is not found. One with `held` waits for `release`."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), partial(Handler, directory=folder))
        self.folder = folder
        self.base = f"http://127.0.0.1:{self.server_port}{SUBFOLDER}"
        self.asked = []
        self.lost = []
        self.held = ""
        self.release = threading.Event()

    def chapter(self, number):
        [page] = self.folder.glob(f"notebooks/{number}_*.html")
        return f"{self.base}notebooks/{page.name}"

    def megabytes(self):
        """The gzipped size of all that was asked for."""
        files = [self.folder / path.removeprefix(SUBFOLDER) for path in set(self.asked)]
        return sum(len(gzip.compress(file.read_bytes(), 6)) for file in files) / 1e6

    def handle_error(self, *_):
        pass  # a browser hangs up whenever it leaves a page


@contextmanager
def hosted(folder):
    """Each host has a port of its own, so a browser brings it no stored work and no cache."""
    with Host(folder) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        try:
            yield host
        finally:
            host.release.set()
            host.shutdown()
