<?xml version="1.0"?>
<package format="3">
  <name>ahmss_viz</name>
  <version>0.1.0</version>
  <description>Pictures of a run.</description>
  <maintainer email="maintainers@example.org">AHMSS maintainers</maintainer>
  <license>MIT</license>

  <exec_depend>ahmss_core</exec_depend>
  <exec_depend>ahmss_export</exec_depend>
  <exec_depend>ahmss_motions</exec_depend>
  <exec_depend>ahmss_msgs</exec_depend>
  <exec_depend>ahmss_ros</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-platformdirs</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-shapely</exec_depend>
  <exec_depend>python3-websockets</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>visualization_msgs</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
