"""Coolant: how a small neural network learns, and how to judge it honestly.

To read the code, start with `core/network.py` and `core/training.py`.
`__init__.pyi` lists the public names, and the file that each comes from.
"""

import lazy_loader

# A name is imported at its first use, so that a script never waits for the widget libraries.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
