"""The space server's node: it keeps the main node's latest frame, and publishes it."""

from rclpy.node import Node
from tf2_msgs.msg import TFMessage

from ahmss_core import plan_json
from ahmss_core.scene import Scene
from ahmss_export.topics import moving_transforms, static_transforms
from ahmss_msgs import msg
from ahmss_msgs.srv import GetWorld, PutWorld
from ahmss_ros import names, qos
from ahmss_ros.process import ros_running, spin
from ahmss_ros.transforms import TransformWriter
from ahmss_ros.world_messages import read_world


class SpaceServer:
    def __init__(self) -> None:
        plan_json.prepare(Scene)
        self._scenes = plan_json.KnownScenes()
        self._scene = msg.Scene()
        self._latest: msg.World | None = None
        self._transforms = TransformWriter()
        self.node = node = Node(names.SPACE_SERVER, namespace=names.NAMESPACE)
        self._tf = node.create_publisher(TFMessage, "/tf", qos.STREAM)
        self._tf_static = node.create_publisher(TFMessage, "/tf_static", qos.latched())
        self._world_topic = node.create_publisher(msg.World, "world", qos.STREAM)
        self._scene_topic = node.create_publisher(msg.Scene, "scene", qos.latched())
        node.create_service(PutWorld, names.PUT_WORLD, self._put_world)
        node.create_service(GetWorld, "get_world", self._get_world)

    def _put_world(self, request: PutWorld.Request, response: PutWorld.Response) -> PutWorld.Response:
        frame, stamp = request.world, request.world.header.stamp
        if self._latest is not None and (frame.tick, stamp) == (self._latest.tick, self._latest.header.stamp):
            return response  # a retry
        new_scene = frame.scene_id != self._scene.id
        try:
            scene = self._scenes.find(frame.scene_id, request.scene_json)
            if scene is None or (new_scene and not request.scene_json):
                response.needs_scene = True
                return response
            world = read_world(frame, scene)
            moving = self._transforms.write(moving_transforms(world), stamp)
            static = TransformWriter().write(static_transforms(world), stamp) if new_scene else None
        except Exception as error:  # whatever a request holds, the last good frame stands
            response.reason = f"{type(error).__name__}: {error}"
            return response
        if static is not None:
            self._scene = msg.Scene(id=frame.scene_id, json=request.scene_json)
            self._scene_topic.publish(self._scene)
            self._tf_static.publish(static)
        self._latest = frame
        self._tf.publish(moving)
        self._world_topic.publish(frame)
        return response

    def _get_world(self, request: GetWorld.Request, response: GetWorld.Response) -> GetWorld.Response:
        if self._latest is not None:
            response.available, response.world = True, self._latest
            response.scene = self._scene if request.with_scene else msg.Scene(id=self._scene.id)
        return response


def serve() -> None:
    with ros_running():
        server = SpaceServer()
        server.node.get_logger().info("ready")
        spin(server.node)
