"""The playhead."""

from ahmss_core.scene.world import World
from ahmss_viz.studio.sources.base import PlaybackSource


class Player:
    def __init__(self, film: PlaybackSource) -> None:
        self.speed = 1.0
        self.show(film)

    @property
    def index(self) -> int:
        return self.film.index_at(self.time)

    @property
    def world(self) -> World:
        return self.film.frames[self.index]

    def show(self, film: PlaybackSource) -> None:
        self.film = film
        self.play_from(film.span[film.live])

    def play_from(self, time: float) -> None:
        self.time, self.playing = time, True
        self._at_present = self.film.live and time >= self.film.span[1]

    def pause_at(self, time: float) -> None:
        self.time, self.playing, self._at_present = time, False, False

    def toggle(self) -> None:
        start, end = self.film.span
        if self.playing:
            self.pause_at(self.time)
        else:
            self.play_from(start if self.film.complete and self.time >= end else self.time)

    def advance(self, seconds: float) -> None:
        """It may be ahead of a film that is still being made, and then waits for it."""
        film, (start, end) = self.film, self.film.span
        if self.playing and self.time < end:
            self.time = min(self.time + seconds * self.speed, end)
        self._at_present |= self.playing and film.live and self.time >= end
        if self._at_present or (self.time >= end and (film.complete or film.live)):
            self.time, self.playing = end, self.playing and film.live
        self.time = max(self.time, start)
