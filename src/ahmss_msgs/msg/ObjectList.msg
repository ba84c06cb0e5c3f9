# Every object, in the root frame.
std_msgs/Header header
ObjectInfo[] objects
