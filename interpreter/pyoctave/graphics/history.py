"""Snapshots of figures that were shown at a wait and then destroyed, for runs without a screen."""

from collections.abc import Sequence

lazy from pyoctave.graphics.objects import GraphicsObject

# A shorter `pause` may be one frame of an animation.
MIN_STILL_SECONDS = 1.0
# More consecutive frames than this in one figure are an animation: only its last frame is kept.
MAX_FRAME_COUNT = 10
# Bounds the files and the rendering time of one run, command or notebook cell.
MAX_SNAPSHOT_COUNT = 50


# Not a dataclass: every run imports this module, and `dataclasses` takes longer than `hello.m`.
class _DisplayRecord:
    __slots__ = ("is_frame", "newest_handle", "revision")

    def __init__(self, revision: int, newest_handle: float, is_frame: bool = False) -> None:
        self.revision = revision
        self.newest_handle = newest_handle  # handles count down, so a lower one was not shown
        self.is_frame = is_frame


class History:
    """`exported` maps a figure to its last revision that is in a file or a notebook.

    With `is_interactive`, a figure that is closed gets a snapshot even if it was never shown.
    """

    def __init__(self) -> None:
        self.is_interactive = False
        self.exported: dict[GraphicsObject, int] = {}
        self.dropped_count = 0
        self._snapshots: dict[GraphicsObject, None] = {}  # an ordered set
        self._shown: dict[GraphicsObject, _DisplayRecord] = {}
        # The current sequence of animation frames, by figure number.
        self._frames: dict[float, list[GraphicsObject]] = {}
        self._animated: set[float] = set()
        self._last_wait: list[_DisplayRecord] = []

    def mark_shown(self, figures: Sequence[GraphicsObject], newest_handle: float) -> None:
        """Record a wait. A figure that is unchanged since an earlier one keeps that record."""
        changed = {
            figure: _DisplayRecord(figure.revision, newest_handle)
            for figure in figures
            if figure not in self._shown or self._shown[figure].revision != figure.revision
        }
        self._shown |= changed
        self._last_wait = list(changed.values())

    def set_wait_duration(self, seconds: float) -> None:
        """Record that the wait of the last `mark_shown` is a `pause (seconds)`."""
        for record in self._last_wait:
            record.is_frame = seconds < MIN_STILL_SECONDS

    def preserve(
        self, figure: GraphicsObject, removed: Sequence[GraphicsObject], is_closing: bool
    ) -> None:
        """Take a snapshot of `figure`, if it needs one, before `removed` are deleted."""
        record = self._shown.get(figure)
        if is_closing and self.is_interactive:
            record = _DisplayRecord(figure.revision, 0.0, bool(record and record.is_frame))
        elif record is None or all(obj.handle < record.newest_handle for obj in removed):
            return
        self._shown.pop(figure, None)
        if self.exported.get(figure, -1) < record.revision:
            self._add_snapshot(figure, record.is_frame)

    def _add_snapshot(self, figure: GraphicsObject, is_frame: bool) -> None:
        frames = self._frames.setdefault(figure.handle, [])
        if not is_frame:
            frames.clear()
            self._animated.discard(figure.handle)
        elif figure.handle in self._animated or len(frames) == MAX_FRAME_COUNT:
            self._animated.add(figure.handle)
            self._discard_frames(frames)
        if len(self._snapshots) >= MAX_SNAPSHOT_COUNT:
            self.dropped_count += 1
            return
        snapshot = figure.copy_tree()
        self._snapshots[snapshot] = None
        if is_frame:
            frames.append(snapshot)

    def _discard_frames(self, frames: list[GraphicsObject]) -> None:
        while frames:
            del self._snapshots[frames.pop()]

    def take_snapshots(self) -> list[GraphicsObject]:
        """Remove the snapshots and return them, oldest first."""
        for figure, record in self._shown.items():
            frames = self._frames.get(figure.handle, [])
            is_animation = figure.handle in self._animated or len(frames) == MAX_FRAME_COUNT
            if is_animation and record.is_frame:  # the figure itself holds the last frame
                self._discard_frames(frames)
        snapshots = list(self._snapshots)
        for collection in (self._snapshots, self._frames, self._animated):
            collection.clear()
        return snapshots

    def take_warning(self) -> str:
        """Return a line that reports the snapshots dropped since the last call, or ""."""
        count, self.dropped_count = self.dropped_count, 0
        limit = f"the limit is {MAX_SNAPSHOT_COUNT}; use print to save each"
        return f"warning: {count} overwritten figures were not kept: {limit}\n" if count else ""
