"""`python -m lnpc`."""

import sys

from lnpc.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
