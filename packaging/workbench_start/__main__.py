"""What the launchers run."""

import sys

from workbench.cli.main import main
from workbench_start import prepare

prepare()
sys.argv[0] = "motor-workbench"  # Qt names the window's class after it, and desktops find the icon by that.
sys.exit(main())
