# A hand on a grip.

# left or right
string side
string object
string grip
geometry_msgs/Pose part_in_wrist
# Whether the object goes where the hand goes.
bool carried
