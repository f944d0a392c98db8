"""`python -m coolant` is the same as `coolant`."""

from coolant.command.main import main

raise SystemExit(main())
