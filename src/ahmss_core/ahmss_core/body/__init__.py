"""The human body: its sizes, its kinematics, the goals for its limbs, and the solve that meets them."""
