# The latest pose of one that a person wears, in the scenario's coordinates.
string name
geometry_msgs/Pose pose
