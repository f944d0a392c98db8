name: coolant
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12  # Binder ignores ">=" here, and would fall back to a Python that is too old
  - numpy>=2.0
  - matplotlib-base>=3.9
  - ipywidgets>=8.1
  - jupyterlab>=4.2
  - nbval>=0.11
  - pytest>=8.4
  - pytest-xdist>=3.8
  - pandas>=2.2.2
  - pip
  - pip:
      - -e .  # Coolant, and the few small libraries that it needs beside these
