"""Set up the ROS test bed, build the repository's packages, and optionally run a command on it."""

import argparse
import logging
import os
import sys

from testbed import BedError, prepare


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m testbed", description=__doc__)
    parser.add_argument("command", nargs=argparse.REMAINDER, help="here `python` is the bed's interpreter")
    command = parser.parse_args().command
    logging.basicConfig(level=logging.INFO, format="testbed: %(message)s")
    try:
        bed = prepare()
    except BedError as error:
        sys.exit(f"testbed: {error}")
    if not command:
        print(f"Ready{' (emulated)' if bed.emulated else ''}: {bed.install}")
        return
    program = bed.python if command[0] == "python" else command[0]
    domain = {"ROS_DOMAIN_ID": os.environ.get("ROS_DOMAIN_ID", "0")}
    try:
        os.execvpe(program, [program, *command[1:]], {**bed.env, **domain})
    except OSError as error:
        sys.exit(f"testbed: cannot run {program}: {error.strerror}")


if __name__ == "__main__":
    main()
