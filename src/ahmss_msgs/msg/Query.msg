# One instance's step. A human algorithm reads the posture, and an object algorithm the wrist.
uint64 instance
float64 time
float64[] posture
geometry_msgs/Pose wrist
Tracker[] trackers
