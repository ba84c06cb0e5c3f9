string id
string type
# Its frame on /tf.
string frame_id
# In the frame of the list's header.
geometry_msgs/Pose pose
string[] state_names
float64[] state_values
# The object that it rests or is mounted on, and the person who carries it. Each may be empty.
string parent
string carried_by
# The actions that its type knows.
string[] actions
