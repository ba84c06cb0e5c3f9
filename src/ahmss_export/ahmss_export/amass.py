"""This module writes each person's motion as SMPL-H's parameters, laid out as in the AMASS data set.

It follows the conventions of that data set's loaders, and holds no part of the body model.

The file has these arrays, where F counts frames. None is pickled.

- `poses` (F, 156) has axis-angles in radians for `SMPLH_JOINTS`. They are continuous, so one may exceed pi.
- `trans` (F, 3) is in metres, in the world with z up. Our pelvis is at `trans + ahmss_rest_joints[0]`.
- `betas` (16) and `dmpls` (F, 8) are zeros, and `gender` is `male` or `female`.
- `mocap_framerate` is in frames a second. The motion is synthesized, despite that name.
- `ahmss_format` is 1. `ahmss_rest_joints` (52, 3) has the person's own joints in a T with flat hands, which
  has y up and faces +z. Posing those gives the plain npz's `joint_positions`.

The angles are not retargeted, so the model differs from us in three ways, whose sizes are estimates:

- Zero `betas` give one size for each gender. Hands miss by centimetres, and feet float or sink by half the
  difference in stature. Fit `betas` to the stature, or use a body of the 50th percentile.
- SMPL's root is only estimated here, so feet are a few centimetres off the floor, and more in sitting or
  lying. Shift `trans` in z until the lowest vertex of a standing frame is on the floor.
- SMPL rests with slightly bent limbs and raised shoulders, so its limbs point some degrees off ours.

HumanML3D and PHC keep every nth frame, and a rate of 60 suits both. AMASS's `prepare_data.py` looks only for
`*/*_poses.npz`, so the files must be renamed for it.
"""

from pathlib import Path
from zipfile import ZipFile

import numpy as np

from ahmss_core.body.model import Body
from ahmss_core.math import rotations
from ahmss_core.math.arrays import Array
from ahmss_core.runs.recording import Recording
from ahmss_core.scene.model import Human
from ahmss_core.skeleton import INDEX, JOINTS, PARENT, POSITION, SIDES
from ahmss_export import file_kinds, t_pose
from ahmss_export.person_files import AMASS_FILES

FORMAT = 1
BETAS, DMPLS = 16, 8  # how many coefficients of shape, and of soft tissue, AMASS has
SMPLH_FINGERS = ("index", "middle", "pinky", "ring", "thumb")
SMPLH_JOINTS = JOINTS + tuple(f"{side}_{f}{n}" for side in SIDES for f in SMPLH_FINGERS for n in (1, 2, 3))
# These two are round estimates, in metres. SMPL's origin is in the trunk, and its root is here at rest. The
# body turns about the root and `trans` is added afterwards, so this offset never turns with the body.
SMPL_ROOT = np.array([0.0, -0.22, 0.03])
ROOT_RISE = np.array([0.0, 0.0, 0.04])  # Our pelvis is between the hips, and its root stands higher.
REST_PELVIS = SMPL_ROOT - ROOT_RISE

_ORDER = [INDEX[joint] for joint in SMPLH_JOINTS]


def write_amass(recording: Recording, path: Path) -> list[Path]:
    """Write one person to `path`, or each of several to NAME_ID.amass.npz beside it. Return the paths."""
    return AMASS_FILES.write(recording, path, _write)


def _write(path: Path, recording: Recording, human: Human) -> None:
    poses = recording.derived(human.id, _axis_angles)
    for track in poses.swapaxes(0, 1):
        track[:] = _continuous(track)
    with path.open("wb") as file:  # given a name, numpy would add to any suffix but `.npz`
        np.savez_compressed(
            file,
            poses=poses.reshape(len(poses), -1),
            trans=recording.derived(human.id, lambda postures: postures[:, POSITION] - REST_PELVIS),
            betas=np.zeros(BETAS),
            dmpls=np.zeros((len(poses), DMPLS)),
            gender=human.body.sex,
            mocap_framerate=float(recording.rate),
            ahmss_format=FORMAT,
            ahmss_rest_joints=np.array([_rest_position(human.body, joint) for joint in SMPLH_JOINTS]),
        )
    with ZipFile(path, "a") as archive:
        archive.comment = file_kinds.AMASS_COMMENT


def _axis_angles(postures: Array) -> Array:
    return rotations.to_rotation_vector(t_pose.local_rotations(postures)[:, _ORDER])


def _continuous(axis_angles: Array) -> Array:
    """Return the same turns (frame, 3) with no jump at half a turn, which the root passes facing +y."""
    turns = rotations.without_flips(rotations.from_rotation_vector(axis_angles))
    if -turns[:, 0].min() > turns[:, 0].max():  # Keep away from a whole turn, whose axis is unsteady.
        turns = -turns
    return 2 * np.arctan2(rotations.length(turns[:, 1:]), turns[:, 0])[:, None] * rotations.unit(turns[:, 1:])


def _rest_position(body: Body, joint: str) -> Array:
    if joint not in PARENT:
        return REST_PELVIS
    return _rest_position(body, PARENT[joint]) + t_pose.rest_offset(PARENT[joint], body.offsets[joint])
