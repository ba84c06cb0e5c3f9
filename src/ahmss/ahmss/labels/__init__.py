"""This package draws what a scenario's cameras see, and labels it. docs/reference/cameras.md lists the files.

`coco.json` has paths relative to the set's folder, and its `info.format` is 1. Beside COCO's own keys:

- An image has `camera`, `frame`, `time`, `depth_file`, `mask_file` and `frames_file`.
- An annotation has its `category` by name, its id in the scenario as `instance`, its `mask_value`, and a
  `track_id` that holds over frames and cameras. Walls and the floor are annotated too.
- `bbox`, `area` and `segmentation` are of the visible pixels. An object's `keypoints` are zeros.
- `person` is category 1, stock types are under 1000, and any other type has a hash of its name.

Keypoints have (0, 0) in the middle of the top left pixel, as in OpenCV. Boxes are measured from that pixel's
corner, as in pycocotools. Keypoints are the joints' centres, and the nose, eyes and ears on the head's
surface. Visibility is 2 if one is seen, and its own limb does not hide it. It is 1 behind anything else,
the same body included. It is 0, as are x and y, outside the picture or the camera's depths.

`frames.jsonl` has a line for each frame, with `format` (1), `generator`, `frame` and `time`. It covers
everyone, seen or not, in metres in the world with z up:

- `cameras.ID` has `pixels` (width, height), OpenCV's matrix `K`, and `T_camera_world`. That is the 4 by 4
  matrix from the world to the optical frame, which has x right, y down and z ahead.
- `people.ID` has `posture`, the object that each hand `holds`, the 17 `keypoints`, the 52 `joints` by name,
  and `actions`: the `action`, `phase`, `object` and `hand` of each record that is under way.
"""
