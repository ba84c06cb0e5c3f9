# What is known of a person at one step.
float64[] posture
Tracker[] trackers
# The joystick's forward, leftward and turning speed, in m/s and rad/s. Empty if there is none.
float64[] velocity
# The x, y and z of the point that the action is aimed at. Empty if there is none.
float64[] target
