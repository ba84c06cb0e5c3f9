"""Publications and bags as read by the mcap libraries, which share no code with the writer."""

from functools import cache

import numpy as np
from mcap.reader import make_reader
from mcap.records import Schema
from mcap_ros2.decoder import DecoderFactory
from scipy.spatial.transform import Rotation

from ahmss_export.topics import Snapshot
from ahmss_export.topics.cdr import typestore


@cache
def _decoder(type):
    text = typestore().generate_msgdef(type, ros_version=2)[0]
    return DecoderFactory().decoder_for(
        "cdr", Schema(id=1, name=type, encoding="ros2msg", data=text.encode())
    )


def decoded(publication):
    return _decoder(publication.topic.type)(publication.data)


def published(topics, world, stamp=0):
    """What one snapshot gives, by the name of its topic."""
    return {each.topic.name: decoded(each) for each in topics.publications(Snapshot(world, 0, True, stamp))}


def summary_of(path):
    with path.open("rb") as file:
        return make_reader(file).get_summary()


def counts_of(path):
    """How many messages each topic has, read through the index and held to the bag's own statistics."""
    summary = summary_of(path)
    counts = dict.fromkeys((channel.topic for channel in summary.channels.values()), 0)
    with path.open("rb") as file:
        for _, channel, _ in make_reader(file, validate_crcs=True).iter_messages():
            counts[channel.topic] += 1
    assert summary.chunk_indexes and sum(counts.values()) == summary.statistics.message_count
    return counts


def messages_of(path, topic):
    """Each with its time in the bag."""
    with path.open("rb") as file:
        reader = make_reader(file, decoder_factories=[DecoderFactory()])
        return [
            (each.message.log_time, each.decoded_message) for each in reader.iter_decoded_messages([topic])
        ]


def xyz(value):
    return np.array([value.x, value.y, value.z])


def matrix(position, rotation_wxyz):
    result = np.eye(4)
    result[:3, :3], result[:3, 3] = Rotation.from_quat(np.roll(rotation_wxyz, -1)).as_matrix(), position
    return result


def matrix_of(position, rotation):
    return matrix(xyz(position), (rotation.w, *xyz(rotation)))


def frames_of(*messages, root="map"):
    """Each frame's pose in the root. Fails on a frame that has two parents, or none."""
    transforms = [each for message in messages for each in message.transforms]
    edges = {each.child_frame_id: each for each in transforms}
    assert len(edges) == len(transforms) and root not in edges

    @cache
    def pose(name):
        if name == root:
            return np.eye(4)
        edge = edges[name]
        return pose(edge.header.frame_id) @ matrix_of(edge.transform.translation, edge.transform.rotation)

    return {name: pose(name) for name in edges}
