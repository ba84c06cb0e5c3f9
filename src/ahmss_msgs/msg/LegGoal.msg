geometry_msgs/Pose ankle
float64[3] knee_axis
