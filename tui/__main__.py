"""The `perceptron-tui` program: readies the process, then hands over to the commands."""

import gc
import io
import os
import signal
import sys


def main() -> None:
    # A learner's matrices are small: more threads only wait for each other, and for the screen.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Starting up makes many objects and no garbage, so the collector need not look as often.
    gc.set_threshold(200_000, 20, 20)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that a half-written draft goes
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives files and pipes a code page that has no ticks, and few names' letters.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        from .commands.main import cli

        cli(prog_name="perceptron-tui")
    except OSError as error:  # such as a full disk behind standard output
        sys.exit(f"Error: {error.strerror or error}.")
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        gc.freeze()  # nor is there any point in collecting on the way out


if __name__ == "__main__":
    main()
