string id
# The object and part that the pose is given in. Empty for the world.
string parent
string parent_part
geometry_msgs/Pose pose
string[] state_names
float64[] state_values
