# What one object algorithm does to the world.

# Each is OBJECT.STATE.
string[] state_names
float64[] state_values
# A new world pose for the object of the instance's task.
geometry_msgs/Pose[<=1] pose
