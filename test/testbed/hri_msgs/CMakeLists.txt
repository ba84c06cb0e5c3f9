cmake_minimum_required(VERSION 3.20)
project(hri_msgs)

find_package(ament_cmake REQUIRED)
find_package(std_msgs REQUIRED)
find_package(rosidl_default_generators REQUIRED)

rosidl_generate_interfaces(${PROJECT_NAME} msg/BodyPosture.msg msg/IdsList.msg DEPENDENCIES std_msgs)

ament_export_dependencies(rosidl_default_runtime)
ament_package()
