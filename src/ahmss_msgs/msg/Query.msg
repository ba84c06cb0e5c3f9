# One instance's step. A human algorithm reads the inputs, and an object algorithm the wrist.
uint64 instance
float64 time
LiveInputs inputs
geometry_msgs/Pose wrist
