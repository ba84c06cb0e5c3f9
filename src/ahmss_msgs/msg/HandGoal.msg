# left or right
string side
# world, chest or head
string anchor
geometry_msgs/Pose pose
float64 weight
float64 firmness
