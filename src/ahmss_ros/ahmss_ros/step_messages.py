"""This module converts a tick's queries and answers to and from messages.

Goals are unpacked whole, so a new field cannot be left behind unseen.
"""

import numpy as np

from ahmss_core.body.goals import Change, Fault, FootGoal, GazeGoal, HandGoal, LegGoal, Proposal, Slip
from ahmss_core.contracts.host import Answer, Query
from ahmss_core.contracts.inputs import LiveInputs, Velocity
from ahmss_msgs import msg
from ahmss_ros.geometry import doubles, read_pose, read_posture, read_vec, write_pose, write_vec


def write_query(query: Query) -> msg.Query:
    instance, time, (posture, trackers, velocity, target), wrist = query
    inputs = msg.LiveInputs(
        posture=doubles(posture),
        trackers=[msg.Tracker(name=name, pose=write_pose(pose)) for name, pose in trackers.items()],
        velocity=doubles(velocity or ()),
        target=doubles(target or ()),
    )
    return msg.Query(instance=instance, time=float(time), inputs=inputs, wrist=write_pose(wrist))


def read_query(message: msg.Query) -> Query:
    given = message.inputs
    inputs = LiveInputs(
        read_posture(given.posture),
        {each.name: read_pose(each.pose) for each in given.trackers},
        Velocity(*given.velocity) if given.velocity else None,
        read_vec(given.target) if given.target else None,
    )
    return Query(message.instance, message.time, inputs, read_pose(message.wrist))


def write_answer(answer: Answer) -> msg.Answer:
    if isinstance(answer, Proposal):
        return msg.Answer(proposal=[_write_proposal(answer)])
    if isinstance(answer, Fault):
        return msg.Answer(fault=answer.reason)
    values, pose = answer
    change = msg.Change(
        state_names=list(values),
        state_values=doubles(values.values()),
        pose=[write_pose(pose)] if pose else [],
    )
    return msg.Answer(change=[change])


def read_answer(message: msg.Answer) -> Answer:
    if message.proposal:
        return _read_proposal(message.proposal[0])
    if not message.change:
        return Fault(message.fault)
    change = message.change[0]
    values = dict(zip(change.state_names, change.state_values, strict=True))
    return Change(values, read_pose(change.pose[0]) if change.pose else None)


def _write_proposal(proposal: Proposal) -> msg.Proposal:
    posture, strength, feet, hands, gaze, shift, legs = proposal
    return msg.Proposal(
        posture=doubles(posture),
        strength=float(strength),
        feet=[
            msg.FootGoal(ball=write_vec(ball), yaw=float(yaw), pitch=float(pitch), toe_pitch=float(toe_pitch))
            for ball, yaw, pitch, toe_pitch in feet
        ],
        legs=[msg.LegGoal(ankle=write_pose(ankle), knee_axis=write_vec(axis)) for ankle, axis in legs],
        hands=[
            msg.HandGoal(
                side=side,
                anchor=anchor,
                pose=write_pose(pose),
                weight=float(weight),
                firmness=float(firmness),
                slip=np.concatenate(slip),
            )
            for side, anchor, pose, weight, firmness, slip in hands
        ],
        gaze=[msg.GazeGoal(point=write_vec(at), weight=float(weight)) for at, weight in filter(None, [gaze])],
        shift=write_vec(shift),
    )


def _read_proposal(message: msg.Proposal) -> Proposal:
    return Proposal(
        read_posture(message.posture),
        message.strength,
        tuple(FootGoal(read_vec(foot.ball), foot.yaw, foot.pitch, foot.toe_pitch) for foot in message.feet),
        tuple(
            HandGoal(
                hand.side,
                hand.anchor,
                read_pose(hand.pose),
                hand.weight,
                hand.firmness,
                Slip(read_vec(hand.slip[:3]), read_vec(hand.slip[3:])),
            )
            for hand in message.hands
        ),
        next((GazeGoal(read_vec(gaze.point), gaze.weight) for gaze in message.gaze), None),
        read_vec(message.shift),
        tuple(LegGoal(read_pose(leg.ankle), read_vec(leg.knee_axis)) for leg in message.legs),
    )
