"""This module plays a script that has a new command, to see whether that gets done and what it spoils."""

from collections import Counter
from collections.abc import Generator, Iterable

from ahmss_core.contracts.algorithm import loadable
from ahmss_core.errors import ActionFailed
from ahmss_core.runs.engine import Offer
from ahmss_core.runs.recording import ActionRecord
from ahmss_core.scene.world import World
from ahmss_viz.studio.sources.run import DraftRun

STRIDE = 0.5  # scene seconds between two looks at the records
LONGEST_TRIAL = 30.0  # scene seconds of a command, after which it is kept although it has not ended


def try_last_command(run: DraftRun, human: str) -> Generator[float, None, bool]:
    """Play until a person's last command is done or well under way, and often yield the time got to.

    Return False if the scenario's duration is over first. Raise ActionFailed if the command fails.
    """
    while True:
        records = run.last_command(human)
        _refuse_if_failed(run, records)
        # An action that was interrupted has another record when it begins again.
        latest = {(each.action, each.object): each.status for each in records}
        if set(latest.values()) == {"done"}:
            return True
        if not run.busy:
            return False
        if records and run.time > records[0].start + LONGEST_TRIAL:
            return True
        until = run.time + STRIDE
        while not run.work(until):
            yield run.time
        yield run.time


def spoilt(before: DraftRun, after: DraftRun) -> list[ActionRecord]:
    """Return the actions that go wrong in a run, beyond those that did in an earlier one."""
    known = Counter((each.human, each.command) for each in before.engine.records if each.code)
    found = []
    # A failure that a script allows for is no news, unless the earlier run got that far without it.
    for each in after.engine.records:
        if each.code and (each.status == "failed" or each.end <= before.time):
            known[each.human, each.command] -= 1
            found += [each] * (known[each.human, each.command] < 0)
    return found


def offline(offer: Offer, world: World) -> Offer:
    """Return an offer, as hindered if it needs what only a running engine is given."""
    cases = world.scene.things[offer.object].actions[offer.action].values()
    algorithms = (phase.human.algorithm for each in cases for phase in each.phases if phase.human)
    return offer._replace(hindrance=_lack_of_live_input(algorithms) or offer.hindrance)


def _lack_of_live_input(algorithms: Iterable[str]) -> str:
    for needed in filter(None, (getattr(loadable(name), "live_input", "") for name in algorithms if name)):
        return (
            f"it needs {needed}, which a scenario that is being edited does not get. "
            "To use it on a running graph, type it under Script"
        )
    return ""


def _refuse_if_failed(run: DraftRun, records: list[ActionRecord]) -> None:
    for each in records:
        lack = _lack_of_live_input(phase.human_algorithm for phase in each.phases)
        if lack or each.code:
            raise ActionFailed("condition", f"{each.human} cannot {each.command}: {lack or each.reason}")
        if each.status == "skipped":
            *_, failed = (other for other in run.records_of(each.human) if other.status == "failed")
            cause = f"{each.human} cannot {failed.command}: {failed.reason}"
            raise ActionFailed("condition", f"that is never reached, since {cause}")
