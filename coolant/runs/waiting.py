"""What a long call shows while it works, and when it is stopped."""

BAR_WIDTH = 30  # characters


class Interrupted(KeyboardInterrupt):
    """A long call was stopped. The message says what is done, and how to go on."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]  # what Jupyter shows in place of the traceback


def print_progress(done: int, total: int, what: str = "runs") -> None:
    """Redraw one line of text, which works in a notebook and in a terminal alike."""
    bar = "#" * (BAR_WIDTH * done // total)
    end = "\n" if done == total else ""
    print(f"\r[{bar:.<{BAR_WIDTH}}] {done} of {total} {what}", end=end, flush=True)
