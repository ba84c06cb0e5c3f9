"""Play a scenario on the graph: ros2 launch ahmss scenario.launch.py scenario:=room"""

from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from ahmss import graph
from launch import LaunchContext, LaunchDescription


def typed(parameters: dict[str, str | float | bool]) -> dict[str, ParameterValue]:
    """Without a type, launch would read a scenario's name as YAML."""
    return {name: ParameterValue(value, value_type=type(value)) for name, value in parameters.items()}


def nodes(context: LaunchContext) -> list[Node]:
    given = {name: context.launch_configurations[name] for name in graph.ARGUMENTS}
    return [
        Node(
            package=process.package,
            executable=process.executable,
            namespace=process.namespace,
            arguments=list(process.arguments),
            parameters=[typed(process.parameters)] if process.parameters else None,
            additional_env=process.environment,
            on_exit=Shutdown() if process.essential else None,
            output="screen",
        )
        for process in graph.describe(given)
    ]


def generate_launch_description() -> LaunchDescription:
    arguments = [
        DeclareLaunchArgument(name, default_value=default, description=help, choices=choices or None)
        for name, (default, help, choices) in graph.ARGUMENTS.items()
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=nodes)])
