"""`python -m tools.wurst_opt`"""

import sys

from tools.wurst_opt.main import main

if __name__ == "__main__":
    sys.exit(main())
