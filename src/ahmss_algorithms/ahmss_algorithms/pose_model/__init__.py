"""The pose model says how captured people carry themselves, given their feet, their hands and their gaze.

`features` defines what goes in and comes out, and `network` holds the fitted weights. Walks use it through
`locomotion/gait`, and reaches through `manipulation/learned_reach`. benchmarks/fit_pose_model.py fits it.

The weights are fitted to data from mocap.cs.cmu.edu, created with funding from NSF EIA-0196217, and from
the ACCAD Open Motion Project, reported as CC BY 3.0.

The model is given the feet's recent and coming path, each working hand's pose and path, and the head's
direction. It answers with the pelvis, spine, collars, neck, head, elbows and hanging arms. We use its answer
less its answer for standing at ease, so a person keeps their own rest posture and manner. It runs only while
a plan is made.

It is not used on a seat, of which there is no capture, nor in a crouch, a kneel, a two-handed lift or a clip.
A high or far hand raises the collar by rule, since most of the captured rigs have no collar.
"""
