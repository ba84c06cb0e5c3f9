"""A DDS domain that no other test on this machine is using."""

import random
import socket
from collections.abc import Iterator
from contextlib import contextmanager

from testbed.errors import BedError

# People pick low ids by hand, and the ports of higher ones are in Linux's ephemeral range.
DOMAIN_IDS = range(50, 101)


@contextmanager
def private_domain() -> Iterator[int]:
    with socket.socket(socket.AF_UNIX) as claim:
        for domain in random.SystemRandom().sample(DOMAIN_IDS, len(DOMAIN_IDS)):
            try:
                # The kernel frees an abstract socket's name however its owner ends.
                claim.bind(f"\0ahmss-testbed-domain-{domain}")
            except OSError:
                continue
            yield domain
            return
    raise BedError(f"all {len(DOMAIN_IDS)} test domains are in use")
