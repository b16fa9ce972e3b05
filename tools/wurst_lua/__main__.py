"""`python -m tools.wurst_lua`"""

import sys

from tools.wurst_lua.main import main

if __name__ == "__main__":
    sys.exit(main())
