"""Several hosts on one machine: network namespaces on a bridge that leads nowhere else."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from uuid import uuid4

from testbed.errors import BedUnavailable
from testbed.shell import require, run

# Namespaces share /dev/shm, through which Fast DDS would bypass the network.
OWN_MEMORY = 'mount -t tmpfs tmpfs /dev/shm && exec "$@"'
LOSS = """
add table ip lossy
add chain ip lossy input {{ type filter hook input priority 0; }}
add rule ip lossy input iifname eth0 numgen random mod 100 < {percent} counter drop
"""


class Network:
    def __init__(self, spaces: dict[str, str]) -> None:
        self._spaces = spaces

    def on(self, host: str) -> list[str]:
        """What to put before a command, to run it on a host."""
        return ["ip", "netns", "exec", self._spaces[host], "sh", "-c", OWN_MEMORY, "sh"]

    def lose(self, percent: int) -> None:
        """From now on each host drops that share of the packets that reach it."""
        for space in self._spaces.values():
            run(
                "ip",
                "netns",
                "exec",
                space,
                "nft",
                ";".join(LOSS.format(percent=percent).strip().splitlines()),
            )

    def lost(self, host: str) -> int:
        rules = run("ip", "netns", "exec", self._spaces[host], "nft", "list", "ruleset")
        return int(rules.partition("counter packets")[2].split()[0])


@contextmanager
def private_network(hosts: Sequence[str]) -> Iterator[Network]:
    require("ip", "nft")
    if os.geteuid():
        raise BedUnavailable("network namespaces need root")
    tag = f"ahmss-{uuid4().hex[:8]}"
    switch, spaces = f"{tag}-switch", {host: f"{tag}-{host}" for host in hosts}
    with ExitStack() as cleanup:
        for space in (switch, *spaces.values()):
            run("ip", "netns", "add", space)
            cleanup.callback(run, "ip", "netns", "delete", space)
        run("ip", "-n", switch, "link", "add", "hub", "up", "type", "bridge", "mcast_snooping", "0")
        for number, space in enumerate(spaces.values(), 1):
            for words in (
                (
                    switch,
                    "link",
                    "add",
                    f"port{number}",
                    "type",
                    "veth",
                    "peer",
                    "name",
                    "eth0",
                    "netns",
                    space,
                ),
                (switch, "link", "set", f"port{number}", "master", "hub", "up"),
                (space, "address", "add", f"192.0.2.{number}/24", "dev", "eth0"),
                (space, "link", "set", "eth0", "up"),
                (space, "link", "set", "lo", "up"),
                (space, "route", "add", "224.0.0.0/4", "dev", "eth0"),
            ):
                run("ip", "-n", *words)
        yield Network(spaces)
