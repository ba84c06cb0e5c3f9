"""Reads a bag's messages as they were serialized."""

from pathlib import Path

from rosbags.highlevel import AnyReader


def read_bag(path):
    """Each topic's type and whether it is latched; and (topic, stamp, bytes) in order."""
    with AnyReader([Path(path)]) as reader:
        topics = {
            each.topic: (each.msgtype, each.ext.offered_qos_profiles[0].durability.name == "TRANSIENT_LOCAL")
            for each in reader.connections
        }
        return topics, [(each.topic, stamp, bytes(data)) for each, stamp, data in reader.messages()]
