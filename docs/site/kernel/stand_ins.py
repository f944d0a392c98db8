"""The little of IPython and of a kernel that ipywidgets and coolant call. IPython is 7 MB."""

import os
import sys
import traceback
from collections.abc import Callable
from types import ModuleType, SimpleNamespace
from typing import Any

import comm
from comm.base_comm import BaseComm

Message = dict[str, Any]


class Shell:
    """What `get_ipython()` gives."""

    def __init__(self) -> None:
        self.in_cell = False
        self.displayed: list[object] = []
        self.kernel = SimpleNamespace(get_parent=self._current_message)
        self.events = SimpleNamespace(trigger=lambda event: None)
        self.showtraceback = traceback.print_exc

    def _current_message(self) -> Message:
        return {"msg_type": "execute_request" if self.in_cell else "comm_msg", "header": {}}


def install(post: Callable[[Message], object]) -> Shell:
    """Stand in for IPython, and `post` all that widgets tell their front end."""

    class Comm(BaseComm):
        def publish_msg(
            self, msg_type: str, data: Any = None, metadata: Any = None, *_: Any, **__: Any
        ) -> None:
            post({"kind": msg_type, "comm": self.comm_id, "data": data, "metadata": metadata})

    shell = Shell()
    modules: dict[str, Message] = {
        "IPython": {"get_ipython": lambda: shell},
        "IPython.core": {},
        "IPython.core.interactiveshell": {"InteractiveShell": Shell},
        "IPython.display": {
            "display": lambda *things, **_: shell.displayed.extend(things),
            "clear_output": lambda *_, **__: None,
        },
    }
    for name, contents in modules.items():
        sys.modules[name] = ModuleType(name)
        vars(sys.modules[name]).update(contents)
    comm.create_comm = Comm  # type: ignore[assignment]
    os.environ["JUPYTER_WIDGETS_ECHO"] = "0"  # there is one front end, and it knows what it sent
    return shell
