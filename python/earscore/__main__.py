"""The `earscore` command of a wheel."""

import os
import signal
import sys

from . import _core


def main() -> None:
    os.environ.setdefault("EARSCORE_PYTHON", sys.executable)  # for `earscore train`
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the command would inherit that
    os.execv(_core.command, ["earscore", *sys.argv[1:]])


if __name__ == "__main__":
    main()
