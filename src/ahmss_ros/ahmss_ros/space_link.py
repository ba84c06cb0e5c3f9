"""How the main node hands its frames to the space server."""

from builtin_interfaces.msg import Time

from ahmss_core.plan_json import dump_scene
from ahmss_core.world import World
from ahmss_msgs.srv import PutWorld
from ahmss_ros.calls import Call, Caller, NoResponse
from ahmss_ros.names import PUT_WORLD
from ahmss_ros.settings import Settings
from ahmss_ros.world_messages import WorldWriter


class SpaceLink:
    """One frame is under way at a time. Lockstep waits for it; real time skips frames meanwhile.

    A silent server holds nothing up after its first deadline, and gets the world again once it is back.
    """

    def __init__(self, caller: Caller, settings: Settings) -> None:
        self._caller, self._settings = caller, settings
        self._client = caller.client(PutWorld, PUT_WORLD)
        self._writer = WorldWriter()
        self._call: Call | None = None
        self._needs_scene = True
        self._silent = False

    @property
    def ready(self) -> bool:
        return self._client.service_is_ready()

    def put(self, world: World, stamp: Time, *, tick: int, busy: bool) -> None:
        if self._still_waiting():
            return
        request = PutWorld.Request(world=self._writer.write(world))
        request.world.header.stamp, request.world.tick, request.world.busy = stamp, tick, busy
        request.scene_json = dump_scene(world.scene).json if self._needs_scene else ""
        seconds = self._settings.plan_timeout if self._needs_scene else self._settings.call_timeout
        self._call = Call(self._caller, self._client, request, seconds)

    def _still_waiting(self) -> bool:
        if self._call is None:
            return False
        try:
            if self._settings.lockstep and not self._silent:
                response = self._call.wait()
            else:
                self._caller.spin(0.0)
                response = self._call.poll()
        except NoResponse as error:
            if not self._silent:
                self._caller.logger.error(f"{error}. Going on without the space server")
            self._silent, self._needs_scene = True, False
            return False
        if response is None:
            return True
        if response.reason:
            self._caller.logger.error(f"a frame was refused: {response.reason}", throttle_duration_sec=5.0)
        self._silent, self._needs_scene = False, response.needs_scene
        return False
