"""This module decides who may discover our nodes, and so command them. It needs no ROS."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from ahmss_core.errors import InputError, unknown_name

RANGE = "ROS_AUTOMATIC_DISCOVERY_RANGE"
OUR_RANGE = "AHMSS_DISCOVERY"
RANGES = ("LOCALHOST", "SUBNET", "SYSTEM_DEFAULT", "OFF")


def discovery_range(environment: Mapping[str, str]) -> str:
    """Return the discovery range, which is this machine unless the user has asked for more.

    Sourcing ROS sets the range to SUBNET where it was unset, so there that value is nobody's choice.
    """
    ours, theirs = (environment.get(name, "") for name in (OUR_RANGE, RANGE))
    if ours and ours not in RANGES:
        raise InputError(unknown_name(f"{OUR_RANGE},", ours, RANGES))
    by_default = theirs == "SUBNET" and "ROS_DISTRO" in environment
    return ours or (theirs if theirs in RANGES and not by_default else "LOCALHOST")


@contextmanager
def confined() -> Iterator[None]:
    """Set the discovery range for a ROS context that starts in the block.

    The program's others keep theirs.
    """
    before, os.environ[RANGE] = os.environ.get(RANGE, ""), discovery_range(os.environ)
    try:
        yield
    finally:
        os.environ[RANGE] = before
