"""This package scores a run by RULA, REBA and the revised NIOSH lifting equation.

`assessing` plays a scenario into a `Scorer` for each person. That turns frames into `angles` and other
`observations`, adds the `activity` that only a stretch of time shows, and fills in each method's `worksheet`.
`lifts` finds what `niosh` rates. The `results` are written as `text` or as a `page`.

Every cell of the tables agrees with these implementations on GitHub. The printed originals were not checked.

- RULA: swish1995/Skeleton_analyzer and tolpamaksymilian/ergonomia-ai.
- REBA: the same two, and rs9000/ergonomics.
- NIOSH frequency and coupling: swish1995/Skeleton_analyzer and iph-hannover/AkEvAp_Demo.
"""

from ahmss.ergonomics.assumptions import Job
from ahmss.ergonomics.results import Assessment

__all__ = ["Assessment", "Job"]
