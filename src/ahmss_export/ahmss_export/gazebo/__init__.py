"""This package writes a run as a world for Gazebo Harmonic, which needs no plug-in of ours.

What never moves is a static model that collides. Each person, and each rigid piece of an object that moves,
is an actor with a skeleton.

A moving part is the actor `ID.PART`. Gazebo's joint controllers could swing a door that collides, but they
take their commands from topics, and would not keep in step with a hand. This follows the source of gz-sim 8.
"""

from pathlib import Path

from ahmss_core.runs.recording import Recording
from ahmss_export.gazebo.actors import person_actor, piece_actor
from ahmss_export.gazebo.files import MeshFolder, sdf_outputs
from ahmss_export.gazebo.rigid_pieces import rigid_pieces
from ahmss_export.gazebo.sdf_document import SdfDocument
from ahmss_export.overwriting import check_outputs
from ahmss_export.scenery import floor_slab


def write_sdf(recording: Recording, path: Path) -> list[Path]:
    """Write a world to `path`, and its meshes to the folder NAME_meshes beside it. Return those two."""
    check_outputs(sdf_outputs(path))
    folder = MeshFolder(path)
    document = SdfDocument(folder)
    for piece in rigid_pieces(recording):
        if piece.is_still:
            document.add_model(piece)
        elif piece.figure:
            document.add_actor(piece_actor(piece, piece.figure, recording.times))
    for human in recording.scene.humans.values():
        document.add_actor(person_actor(recording, human))
    # These come last, so that an object with the same name keeps it.
    document.add_ground(floor_slab(recording))
    document.add_sun()
    return folder.write_with(document.content())
