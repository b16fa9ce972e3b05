"""`python -m tools.wurst_reduce`"""

import sys

from tools.wurst_reduce.main import main

if __name__ == "__main__":
    sys.exit(main())
