# The world at one tick, in the scenario's own coordinates. The header names that frame, which is the floor's.
std_msgs/Header header
# The frame that ours hang from, and what comes before the name of each.
string root_frame
string tf_prefix
string scene_id
uint64 tick
# Scene seconds.
float64 time
# Whether anyone has anything left to do or to finish.
bool busy
PersonState[] people
ObjectState[] objects
