"""Starts the `fsee` command, from outside the package, so as to handle Ctrl-C during imports."""

import os
import signal


def main() -> None:
    # While fsee loads there is nothing to clean up, and Ctrl-C would print a traceback.
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, lambda number, _: os._exit(128 + number))
    from fsee import _cli

    _cli.main()
