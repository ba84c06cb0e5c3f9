"""This module moves the playhead through a playback source."""

from ahmss_core.scene.world import World
from ahmss_viz.studio.sources.base import PlaybackSource, Playhead


class Player:
    """A player holds the playhead's time in seconds, its speed, and the source that is shown."""

    def __init__(self, source: PlaybackSource) -> None:
        self.speed = 1.0
        self.show(source)

    @property
    def index(self) -> int:
        return self.source.index_at(self.time)

    @property
    def world(self) -> World:
        return self.source.frames[self.index]

    @property
    def playhead(self) -> Playhead:
        return Playhead(self.time, self.playing)

    def show(self, source: PlaybackSource) -> None:
        """Play a source from its start, or from the present if it is live."""
        self.source = source
        self.play_from(source.span[source.live])

    def play_from(self, time: float) -> None:
        self.time, self.playing = time, True
        self._at_present = self.source.live and time >= self.source.span[1]

    def pause_at(self, time: float) -> None:
        self.time, self.playing, self._at_present = time, False, False

    def toggle(self) -> None:
        start, end = self.source.span
        if self.playing:
            self.pause_at(self.time)
        else:
            self.play_from(start if self.source.complete and self.time >= end else self.time)

    def advance(self, seconds: float) -> None:
        """Move the playhead on by `seconds` of wall time.

        It may be ahead of a source that is still making frames, and then waits for it.
        """
        source, (start, end) = self.source, self.source.span
        if self.playing and self.time < end:
            self.time = min(self.time + seconds * self.speed, end)
        self._at_present |= self.playing and source.live and self.time >= end
        if self._at_present or (self.time >= end and (source.complete or source.live)):
            self.time, self.playing = end, self.playing and source.live
        self.time = max(self.time, start)
