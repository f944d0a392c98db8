"""Coolant: how a small neural network learns, and how to judge it honestly.

To read the code, start with `core/network.py` and `core/training.py`.
`__init__.pyi` lists the public names, and the file that each comes from.
"""

import lazy_loader

from coolant import runs

# A name is imported at its first use, so that a script never waits for the widget libraries.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

# The general code knows no subject, so the lesson is passed in.
runs.default_rows = lambda: __getattr__("cooling").lesson_data()
runs.known_laws = lambda data: __getattr__("cooling").known_laws(data)
