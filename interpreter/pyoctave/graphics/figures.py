"""The figures of one session: their handles, which one is current, and which have changed."""

from collections.abc import Callable, Sequence
from typing import Any

from pyoctave.graphics.callbacks import Callbacks
from pyoctave.graphics.components import ROLES
from pyoctave.graphics.history import History
from pyoctave.graphics.listeners import Listeners
from pyoctave.graphics.objects import GraphicsObject, get_plotyy_peers
from pyoctave.graphics.properties import OBJECT_TYPES
lazy from pyoctave.runtime.interpreter import Interpreter

# The properties that an axes keeps when a new plot replaces the old one.
_RETAINED_PROPERTIES = ("position", "outerposition", "units", "nextplot", "deletefcn", "appdata")


class Figures:
    """The graphics objects of a session. Obtain it with `interp.get_state(Figures)`."""

    def __init__(self, interp: Interpreter) -> None:
        self.root = GraphicsObject("root", None, {})
        self.objects: dict[float, GraphicsObject] = {0.0: self.root}
        self.listeners, self.callbacks = Listeners(), Callbacks(interp)
        self.created: list[GraphicsObject] = []  # objects whose `createfcn` has yet to run
        self.history: History | None = None  # set where figures go to files or a notebook
        self.draws_files = True  # the grader turns this off: it compares figures as data
        self.after_plot: Callable[[], None] = lambda: None  # for the persistent settings of `gset`
        self._handle_count = 0
        self._current_axes: dict[GraphicsObject, GraphicsObject] = {}
        self.saved_revisions: dict[GraphicsObject, int] = {}
        self.reported_revisions: dict[GraphicsObject, int] = {}

    def get_open(self) -> list[GraphicsObject]:
        """Return the open figures, sorted by number."""
        return sorted(self.root.children, key=lambda figure: figure.handle)

    def get_visible(self) -> list[GraphicsObject]:
        return [figure for figure in self.get_open() if figure.is_on("visible")]

    def get_plotted(self) -> list[GraphicsObject]:
        """Return the visible, non-empty figures, except progress bars, which have no number."""
        return [figure for figure in self.get_visible() if figure.children and figure.handle > 0]

    def take_changed(self) -> list[GraphicsObject]:
        """Return the plotted figures that have changed since the last call."""
        reported = self.reported_revisions
        changed = [
            candidate
            for candidate in self.get_plotted()
            if reported.get(candidate) != candidate.revision
        ]
        reported.update((figure, figure.revision) for figure in changed)
        return changed

    def get_unsaved(self) -> list[GraphicsObject]:
        """Return the plotted figures whose current revision has not been saved."""
        return [
            candidate
            for candidate in self.get_plotted()
            if self.saved_revisions.get(candidate) != candidate.revision
        ]

    def mark_saved(self, figure: GraphicsObject) -> None:
        self.saved_revisions[figure] = figure.revision

    def mark_shown(self) -> None:
        """Record that the script waits, so that a user with a screen would see the figures."""
        if self.history:
            self.history.mark_shown(self.get_plotted(), -self._handle_count - 1.0)

    @property
    def current(self) -> GraphicsObject | None:
        numbered = (candidate for candidate in reversed(self.root.children) if candidate.handle > 0)
        return next(numbered, None)

    def get_current_axes(self, figure: GraphicsObject) -> GraphicsObject | None:
        axes = self._current_axes.get(figure)
        if axes is None or axes.handle not in self.objects:
            return next(reversed(figure.get_axes()), None)
        return axes

    def gcf(self) -> GraphicsObject:
        return self.current or self.create_figure()

    def gca(self, figure: GraphicsObject | None = None) -> GraphicsObject:
        figure = figure or self.gcf()
        return self.get_current_axes(figure) or self.create_axes(figure)

    def select(self, obj: GraphicsObject) -> None:
        """Make `obj` current. For an axes, also make its figure current."""
        self.root.children.remove(obj.figure)
        self.root.children.append(obj.figure)
        if obj.object_type == "axes":
            self._current_axes[obj.figure] = obj

    def raise_axes(self, axes: GraphicsObject) -> None:
        """Move `axes` in front of its siblings. The two axes of a `plotyy` keep their order."""
        figure, raised = axes.figure, {axes, *get_plotyy_peers(axes)}
        children = sorted(figure.children, key=raised.__contains__)
        if children != figure.children:
            figure.children = children
            figure.update()

    def create_figure(self, number: float = 0.0) -> GraphicsObject:
        if not number:
            number = 1.0
            while number in self.objects:
                number += 1
        figure = GraphicsObject(
            "figure", self.root, _get_inherited_defaults(self.root, "figure"), number
        )
        self.objects[number] = figure
        self.root.children.append(figure)
        self.queue_createfcn(figure)
        return figure

    def create_axes(self, figure: GraphicsObject, **props: Any) -> GraphicsObject:
        axes = self._current_axes[figure] = self.add(figure, "axes", props)
        return axes

    def allocate_handle(self) -> float:
        """Return a new handle. As in Octave, it is no integer, so data is not mistaken for it."""
        self._handle_count += 1
        return -self._handle_count - 0.1 - self._handle_count * 0.6180339887 % 0.8

    def _create_object(
        self, parent: GraphicsObject, object_type: str, props: dict[str, Any]
    ) -> GraphicsObject:
        handle = self.allocate_handle()
        obj = self.objects[handle] = GraphicsObject(
            object_type, parent, _get_inherited_defaults(parent, object_type) | props, handle
        )
        obj.figure.revision += 1
        return obj

    def add(
        self, parent: GraphicsObject, object_type: str, props: dict[str, Any]
    ) -> GraphicsObject:
        obj = self._create_object(parent, object_type, props)
        parent.children.append(obj)
        self.queue_createfcn(obj)
        return obj

    def queue_createfcn(self, obj: GraphicsObject) -> None:
        """Schedule the `createfcn` of `obj` for the end of the command that creates it."""
        if "createfcn" in obj.props and obj not in self.created:
            self.created.append(obj)

    def run_pending_callbacks(self) -> None:
        """Run the `createfcn` of new objects and the listeners. Each command ends with this."""
        while self.created:
            obj = self.created.pop(0)
            if obj.handle in self.objects:
                self.callbacks.run_property(obj, "createfcn")
        self.listeners.dispatch()

    def ensure_decoration(self, owner: GraphicsObject, role: str) -> GraphicsObject:
        """Return the title, label, legend or colorbar `role` of `owner`, creating it if needed."""
        if role not in owner.decorations:
            object_type = role if role in ("legend", "colorbar") else "text"
            owner.decorations[role] = self._create_object(owner, object_type, {})
        return owner.decorations[role]

    def get_components(self, series: GraphicsObject) -> tuple[GraphicsObject, ...]:
        """Return the components of `series`, creating them on first use."""
        if not series.components:
            for role in ROLES.get(series.object_type, ()):
                object_type = "patch" if role == "faces" else "line"
                props = {"linestyle": "none"} if role == "markers" else {}
                component = GraphicsObject(object_type, series, props, self.allocate_handle())
                component.role = role
                self.objects[component.handle] = component
                series.components += (component,)
        return series.components

    def _preserve_snapshot(
        self, obj: GraphicsObject, removed: Sequence[GraphicsObject], is_closing: bool = False
    ) -> None:
        figure = obj.figure
        if self.history and removed and figure.handle > 0 and figure.is_on("visible"):
            self.history.preserve(figure, removed, is_closing)

    def delete(self, obj: GraphicsObject) -> None:
        """Delete `obj` and its descendants, running each `deletefcn`, the children's first."""
        if obj.object_type in ("figure", "axes"):
            self._preserve_snapshot(obj, obj.children, is_closing=obj.object_type == "figure")
        self._destroy(obj.parent if obj.role else obj)

    def _destroy(self, obj: GraphicsObject) -> None:
        if "beingdeleted" in obj.props or self.objects.get(obj.handle) is not obj:
            return
        obj.props["beingdeleted"] = "on"
        if obj.children or obj.decorations or obj.components:
            for child in (*obj.components, *reversed(obj.children), *obj.decorations.values()):
                self._destroy(child)
        if "deletefcn" in obj.props:
            self.callbacks.run_property(obj, "deletefcn")
            for added in list(obj.walk())[1:]:  # by the callback
                self._destroy(added)
        del self.objects[obj.handle]
        parent = obj.parent
        if obj.is_measured:
            parent.data_bounds = None
        if parent.children and parent.children[-1] is obj:
            parent.children.pop()
        elif obj in parent.children:
            parent.children.remove(obj)
        else:
            parent.decorations = {
                role: decoration
                for role, decoration in parent.decorations.items()
                if decoration is not obj
            }
        obj.figure.revision += 1
        if self.listeners.active:
            self.listeners.remove(lambda listener: listener.obj is obj)
        if obj.object_type == "figure":
            for record in (self._current_axes, self.saved_revisions, self.reported_revisions):
                record.pop(obj, None)
        elif obj.object_type == "axes":
            self._delete_plotyy_peers(obj)

    def _delete_plotyy_peers(self, axes: GraphicsObject) -> None:
        for peer in get_plotyy_peers(axes):
            self._destroy(peer)

    def request_close(self, figure: GraphicsObject) -> None:
        """Run the `closerequestfcn` of `figure`, which by default deletes it."""
        if "closerequestfcn" in figure.props and figure not in self.callbacks.stack:
            self.callbacks.run_property(figure, "closerequestfcn")
        else:
            self.delete(figure)

    def clear(self, obj: GraphicsObject, *, decorations: bool = True) -> None:
        """Delete the children of `obj` and, if `decorations` is true, its decorations."""
        self._preserve_snapshot(obj, obj.children)
        for child in (*reversed(obj.children), *(obj.decorations.values() if decorations else ())):
            self._destroy(child)
        obj.figure.revision += 1

    def reset(self, obj: GraphicsObject) -> None:
        """Restore the default properties of `obj`, except `_RETAINED_PROPERTIES`."""
        retained = {
            name: value
            for name, value in obj.props.items()
            if name in _RETAINED_PROPERTIES
            or (name in obj.table and name not in OBJECT_TYPES[obj.object_type])
        }
        obj.props = _get_inherited_defaults(obj.parent, obj.object_type) | retained
        obj.update()
        if self.listeners.active:
            self.listeners.remove(
                lambda candidate: candidate.obj is obj and not candidate.is_persistent
            )

    def prepare_figure(
        self, figure: GraphicsObject, retained: GraphicsObject | None = None
    ) -> bool:
        """Apply the `nextplot` of `figure`, sparing `retained`. Return True if it was cleared."""
        if not figure["nextplot"].startswith("replace"):
            return False
        figure.unset("nextplot")  # it applies to one plot, as in Octave
        for child in [child for child in figure.children if child is not retained]:
            self.delete(child)
        return True

    def prepare_axes(self, axes: GraphicsObject) -> bool:
        """Apply the `nextplot` policy of `axes`. Return False if `hold` is on."""
        if self.prepare_figure(axes.figure, axes):
            axes.unset("nextplot", "position", "outerposition")
        policy = axes["nextplot"]
        if policy == "add":
            return False
        self.clear(axes, decorations=policy == "replace")
        if policy == "replace":
            self._delete_plotyy_peers(axes)
            self.reset(axes)
        axes.unset("colororderindex", "linestyleorderindex")
        return True


def _get_inherited_defaults(parent: GraphicsObject, object_type: str) -> dict[str, Any]:
    """Return the defaults for `object_type` that are set on `parent` and its ancestors."""
    defaults: dict[str, Any] = {}
    while parent:
        if object_type in parent.defaults:
            defaults = parent.defaults[object_type] | defaults
        parent = parent.parent
    return defaults
