# The world at one tick. The stamp is the ROS time at which the main node sent it.
std_msgs/Header header
string scene_id
uint64 tick
# Scene seconds.
float64 time
# Whether anyone has anything left to do or to finish.
bool busy
PersonState[] people
ObjectState[] objects
