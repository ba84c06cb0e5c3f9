"""This module finds our joints in any rig: limbs by names and proportions, the trunk by where they fork."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import combinations, pairwise
from math import log

from ahmss_core.errors import InputError
from ahmss_core.skeleton import SIDES, Side
from ahmss_motions.capture.names import hint, without_shared_prefix
from ahmss_motions.capture.take import Take

LIMBS = {"leg": ("hip", "knee", "ankle"), "arm": ("shoulder", "elbow", "wrist")}
MAPPABLE = ("head", *(f"{s}_{j}" for s in SIDES for j in (*LIMBS["leg"], "foot", "collar", *LIMBS["arm"])))
MOST_CANDIDATES = 12  # joints along one limb
MOST_UNEVEN = 2.5  # the ratio of a limb's two bones
ADVICE = "Name the joints in a file given with --mapping"


@dataclass(frozen=True)
class Rig:
    """A rig says which of a take's joints stand for ours."""

    joints: dict[str, int]
    """This gives the take's joint for each of ours that it has."""
    spine: list[int]
    """These joints run from above the pelvis to the chest."""
    neck: list[int]
    hands: dict[Side, int]
    """The palms turn with these joints."""


def find_rig(take: Take, given: Mapping[str, int]) -> Rig:
    """Return a take's rig, or raise InputError. `given` has the joints that the user named."""
    finder = _Finder(take)
    joints = dict(given)
    for side in SIDES:
        for limb, roles in LIMBS.items():
            names = [f"{side}_{role}" for role in roles]
            joints |= zip(names, finder.limb(side, limb, [given.get(name) for name in names]), strict=True)
    pelvis = take.fork(joints["left_hip"], joints["right_hip"])
    chest = take.fork(joints["left_shoulder"], joints["right_shoulder"])
    ends = {joints[f"{side}_{roles[0]}"] for side in SIDES for roles in LIMBS.values()}
    if take.fork(pelvis, chest) < 0 or len(ends) < 4 or ends & {pelvis, chest}:
        raise InputError(f"the arms and legs are not four limbs of one skeleton. {ADVICE}")
    for side in SIDES:
        above = take.parents[joints[f"{side}_shoulder"]]
        if above != chest:
            joints.setdefault(f"{side}_collar", above)
        if (ball := finder.ball(joints[f"{side}_ankle"])) is not None:
            joints.setdefault(f"{side}_foot", ball)
    while finder.hints[chest].roles == ("neck",) and take.parents[chest] > pelvis:  # as in Biped
        chest = take.parents[chest]
    waist = [finder.hints[joint].stem for joint in take.lineage(pelvis)[-2:]]
    if waist[0].endswith("pelvis") and waist[-1].endswith("spine"):  # Biped hangs the thighs from it
        pelvis = take.parents[pelvis]
    if (head := given.get("head", finder.head(chest))) is not None:
        joints["head"] = head
    neck = [] if head is None else [each for each in take.lineage(head)[:-1] if each > take.fork(chest, head)]
    spine = [each for each in take.lineage(chest) if each > take.fork(pelvis, chest)] or [chest]
    joints |= {"pelvis": pelvis, "spine3": chest} | ({"neck": neck[0]} if neck else {})
    return Rig(joints, spine, neck, {side: finder.hand(joints[f"{side}_wrist"]) for side in SIDES})


class _Finder:
    def __init__(self, take: Take) -> None:
        self.take, self.distance, self.lineage = take, cache(take.distance), cache(take.lineage)
        self.hints = [hint(name) for name in without_shared_prefix(take.names)]

    def limb(self, side: Side, limb: str, given: list[int | None]) -> tuple[int, ...]:
        """Return the three joints along one chain whose names and proportions fit a limb best."""
        roles = LIMBS[limb]
        own = {n for n, each in enumerate(self.hints) if each.side == side and set(each.roles) & set(roles)}
        own |= {joint for joint in given if joint is not None}
        # A limb may end in a bare tip, or in a joint that is named for the hand's or foot's far end.
        own |= {joint for joint, parent in enumerate(self.take.parents) if parent in own}
        chains = {tuple(each for each in self.lineage(joint) if each in own) for joint in own}
        triples = {
            triple
            for chain in chains
            for triple in combinations(chain[:MOST_CANDIDATES], 3)
            if all(wanted in (None, joint) for wanted, joint in zip(given, triple, strict=True))
        }
        named = [sum(self._named(*each) > 0 for each in zip(t, roles, strict=True)) for t in sorted(triples)]
        scored = [
            (score, triple)
            for triple, count in zip(sorted(triples), named, strict=True)
            if (count >= 2 or any(given)) and (score := self._score(triple, roles)) is not None
        ]
        if not scored:
            raise InputError(f"no chain of joints looks like the {side} {', '.join(roles)}. {ADVICE}")
        return max(scored, key=lambda each: each[0])[1]

    def _named(self, joint: int, role: str) -> float:
        own = self.hints[joint]
        return (role in own.roles) / len(own.roles or (1,)) ** 0.5 - 0.8 * own.helper

    def _score(self, triple: tuple[int, ...], roles: tuple[str, ...]) -> float | None:
        upper, lower = (self.distance(*bone) for bone in pairwise(triple))
        if not (upper > 0.0 and 1 / MOST_UNEVEN < lower / upper < MOST_UNEVEN):
            return None
        names = sum(self._named(joint, role) for joint, role in zip(triple, roles, strict=True))
        passed = set(self.lineage(triple[2])) - set(self.lineage(triple[0])) - set(triple)
        skipped = sum(not (self.hints[joint].helper or self._continues(joint)) for joint in passed)
        return names - abs(log(lower / upper)) - 0.6 * (skipped + sum(map(self._continues, triple)))

    def _continues(self, joint: int) -> bool:
        """Return whether a joint continues its parent's bone, as `upperleg02` does `upperleg01`."""
        parent = self.take.parents[joint]
        return parent >= 0 and self.hints[joint].stem == self.hints[parent].stem

    def ball(self, ankle: int) -> int | None:
        beyond = [joint for joint in self.take.below(ankle) if self.distance(ankle, joint) > 0.0]
        return next((each for each in beyond if "foot" in self.hints[each].roles), next(iter(beyond), None))

    def head(self, chest: int) -> int | None:
        middle = [n for n in self.take.below(chest) if not (self.hints[n].side or self.hints[n].helper)]
        named = [joint for joint in middle if "head" in self.hints[joint].roles]
        necks = [joint for joint in middle if "neck" in self.hints[joint].roles]
        spine = [
            joint for joint in middle if self.hints[joint].stem == self.hints[chest].stem
        ]  # as in Rigify
        return next(iter(named or necks[::-1] or spine[::-1]), None)

    def hand(self, wrist: int) -> int:
        """Return the joint that the palm turns with.

        Some rigs twist at the wrist, and bend at the next joint.
        """
        following = [joint for joint, parent in enumerate(self.take.parents) if parent == wrist]
        palms = [
            n
            for n in following
            if self.hints[n].roles in (("wrist",), ("palm",)) and not self.hints[n].helper
        ]
        return palms[0] if len(palms) == 1 else wrist
