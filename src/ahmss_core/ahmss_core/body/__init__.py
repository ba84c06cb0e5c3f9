"""These modules model the body: its sizes, its kinematics, and the solve that meets its limbs' goals."""
