<?xml version="1.0"?>
<package format="3">
  <name>ahmss_export</name>
  <version>0.1.0</version>
  <description>The mannequin, the file writers, and the mapping of the world to topics.</description>
  <maintainer email="maintainers@example.org">AHMSS maintainers</maintainer>
  <license>MIT</license>

  <!-- rosbags comes from pip; see docs/reference/ros.md. The .msg files of ahmss_msgs are copied in as data. -->
  <exec_depend>ahmss_core</exec_depend>
  <exec_depend>python3-lxml</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-shapely</exec_depend>
  <exec_depend>python3-yaml</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
