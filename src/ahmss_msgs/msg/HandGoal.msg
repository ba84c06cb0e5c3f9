# left or right
string side
# One of ahmss_core's Anchor, such as world, chest or head
string anchor
geometry_msgs/Pose pose
float64 weight
float64 firmness
# The hand is turned on what it holds: the centre, and then a rotation vector, in the wrist's frame.
float64[6] slip
