"""A writer for the tests to race and to kill: writer_process.py LOCATION MODE NAME..."""

import sys

from made_up import motion

from ahmss_motions.library import Library, chains, vocabulary


def wait_for_the_test(*_):
    print("waiting", flush=True)
    sys.stdin.readline()


def main(location, mode, *names):
    clip = motion(8000 if mode == "stall_in_clip" else 300)  # the long one spills SQLite's cache to the file
    if mode == "stall_in_clip":
        chains.add = wait_for_the_test  # the frames are written by then, and not committed
    elif mode == "stall_in_creation":
        vocabulary.ship = wait_for_the_test
    else:
        wait_for_the_test()
    for name in names:
        Library(location).add(name, clip, ["happy", f"string:{name}"], replace=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
