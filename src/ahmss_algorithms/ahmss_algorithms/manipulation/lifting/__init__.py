"""Lifts and sets down what two hands carry.

`keys` names the numbers of a key posture, `key_kinematics` poses a body by them, and `strain` measures it.
`packing` ranks placements, and `site` describes a load at rest. With `descent`, `solver` finds the stance
there, and `motions` and `chains` the reach and the lift. `stances` sums that up, and `tracks` plays it.

`navigation.load_search` chooses among the sites. The stance is found again from caches after the walk to it,
whose last steps land on its footprints.
"""
