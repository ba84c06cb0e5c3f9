"""The nodes find each other by these names. They all share one namespace."""

from ahmss_core.ros_names import ros_name

NAMESPACE = "ahmss"
MAIN = "main"
SPACE_SERVER = "space_server"
PREDICTION = "prediction"
VIZ = "viz"
PUT_WORLD = f"{SPACE_SERVER}/put_world"


def algorithm_node(algorithm: str) -> str:
    return f"{ros_name(algorithm)}_algorithm"
