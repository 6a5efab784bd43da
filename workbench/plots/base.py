"""What every plot has: the theme, plain-text titles, keyboard control, a read-out and export."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QLineF, QObject, QPointF, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFontMetrics,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QShowEvent,
    QStatusTipEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QGraphicsItem, QMenu, QToolTip, QWidget

from workbench.core.display import Display
from workbench.plots import export
from workbench.plots.frame import Axis, Title, translucent
from workbench.plots.theme import Theme, appearance

pg.setConfigOptions(imageAxisOrder="row-major")

Table = tuple[Sequence[str], Iterable[Sequence[object]]]

MARGINS = (4, 2, 12, 2)
_PAN = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}
_ZOOM = {Qt.Key.Key_Plus: 0.7, Qt.Key.Key_Equal: 0.7, Qt.Key.Key_Minus: 1 / 0.7}


class _Requests(QObject):
    """What the user asks of a plot that only the window can do. Each signal carries the plot."""

    export = Signal(object)
    enlarge = Signal(object)


requests = _Requests()


class Plot(pg.PlotWidget):
    """A subclass draws in `self.item`, and may override the public methods that have no body
    here, `reset_view`, `readout` and `table`.

    It follows the window's theme unless it is given one, as a printed page is.
    """

    _names_x_axis = True

    def __init__(
        self,
        title: str = "",
        x_label: str = "",
        y_label: str = "",
        *,
        theme: Theme | None = None,
        parent: QWidget | None = None,
    ) -> None:
        self._put_off: dict[Callable[[], None], None] = {}
        axes = {side: Axis(side) for side in ("left", "bottom", "top", "right")}
        super().__init__(parent, enableMenu=False, axisItems=axes)
        self.item: pg.PlotItem = self.getPlotItem()
        self.view: pg.ViewBox = self.item.getViewBox()
        self.title, self.x_label, self.y_label, self.message = title, x_label, y_label, ""
        self._fixed_theme = theme
        self._legend: pg.LegendItem | None = None
        self.heading = Title()
        self.item.hideButtons()
        for unused in ("top", "right"):
            self.item.hideAxis(unused)
        self.item.layout.removeItem(self.item.titleLabel)
        self.item.layout.addItem(self.heading, 0, 1)
        self.item.layout.setRowMaximumHeight(0, 1000)
        self.item.layout.setContentsMargins(*MARGINS)
        self.setMinimumSize(120, 80)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.scene().sigMouseMoved.connect(self._hover)
        self.scene().sigMouseClicked.connect(self._reset_on_double_click)
        # Left until it is painted, as pyqtgraph leaves it, a new range makes the plot paint twice.
        self.view.sigRangeChanged.connect(lambda view, *_: view.updateMatrix())
        appearance.changed.connect(self._theme_changed)
        appearance.display_changed.connect(self._units_changed)
        self._style_frame()

    @property
    def theme(self) -> Theme:
        return self._fixed_theme or appearance.theme

    @property
    def display(self) -> Display:
        return appearance.display

    @property
    def type_height(self) -> int:
        return QFontMetrics(QApplication.font()).height()

    def set_title(self, title: str) -> None:
        if title != self.title:
            self.title = title
            self.heading.set_text(title)
            self.setAccessibleName(title or self.y_label)

    def set_axes(self, x_label: str, y_label: str) -> None:
        """Plain text with the unit in brackets, such as ``Time (s)``."""
        if (x_label, y_label) != (self.x_label, self.y_label):
            self.x_label, self.y_label = x_label, y_label
            self._label()

    def name_x_axis(self, named: bool) -> None:
        """A plot that stands above another with the same axis does without its name."""
        self._names_x_axis = named
        self._label()

    def set_message(self, message: str) -> None:
        """Say over the plot why it is empty and what to do next. An empty message removes it."""
        if message != self.message:
            self.message = message
            for side in ("left", "bottom"):
                self.item.getAxis(side).setOpacity(0 if message else 1)
            self.viewport().update()

    def set_legend(self, entries: Iterable[tuple[Any, str]], *, outside: bool = False) -> None:
        """List (item, plain name) pairs at the top right or, `outside`, beside the name of the x axis."""
        if self._legend is None:
            self._legend = pg.LegendItem(offset=(-2, -1) if outside else (-6, 4), verSpacing=-4)
            self._legend.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIgnoresTransformations, False)
            self._legend.layout.setContentsMargins(2, 0, 2, 0)
            self._legend.setParentItem(self.item if outside else self.view)
            self.item.getAxis("bottom").beside = self._legend if outside else None
            self._style_frame()
        self._legend.clear()
        for item, name in entries:
            self._legend.addItem(item, escape(name))
        self._legend.setVisible(bool(self._legend.items))

    def show_grid(self) -> None:
        self.item.showGrid(x=True, y=True)

    def fit_height(self, low: float, high: float, below: float = 0.1, above: float = 0.1) -> None:
        """Show `low` to `high` with margins. A range that nearly fits is kept, so moving data is steady."""
        bottom, top = self.view.viewRange()[1]
        height = (high - low) or abs(high) or 1.0
        fits = bottom <= low - height * below / 3 and high + height * above / 3 <= top
        if not fits or top - bottom > 1.5 * height * (1 + below + above):
            self.view.setYRange(low - height * below, high + height * above, padding=0)

    def restyle(self) -> None:
        """Recolour whatever was drawn in the colours of `self.theme`."""

    def show_units(self) -> None:
        """Redraw in the units of `self.display`, which have just changed."""

    def reset_view(self) -> None:
        self.view.enableAutoRange()

    def readout(self, x: float, y: float) -> str:
        """What the status bar says while the pointer is at this place."""
        return f"{self.x_label}: {x:.5g} · {self.y_label}: {y:.4g}"

    def table(self) -> Table:
        """The header and rows of the CSV export. By default, every visible curve and set of points."""
        series = [(item.name(), *item.getData()) for item in self.item.listDataItems() if item.isVisible()]
        rows = [
            (name or "", *point)
            for name, x, y in series
            if x is not None
            for point in zip(x.tolist(), y.tolist(), strict=False)
        ]
        return ("Series", self.x_label, self.y_label), rows

    @contextmanager
    def in_theme(self, theme: Theme | None) -> Iterator[None]:
        """Take another theme for a while, as for a figure on white. None changes nothing."""
        before, self._fixed_theme = self._fixed_theme, theme or self._fixed_theme
        self._theme_changed()
        try:
            yield
        finally:
            self._fixed_theme = before
            self._theme_changed()

    def paint_into(self, painter: QPainter, target: QRectF, size: QSize | None = None) -> None:
        """Draw on a page or a picture, laid out for `size` pixels if given. Needs no visible window."""
        size_before = self.size()
        self._catch_up()
        self.resize(size or size_before)
        self.grab()  # Axes find the room for their numbers only when painted.
        self.item.layout.activate()
        items = [item for item in self.scene().items() if hasattr(item, "setExportMode")]
        for item in items:
            item.setExportMode(True, {"antialias": True, "painter": painter})
        try:
            painter.fillRect(target, QColor(self.theme.background))
            self.scene().prepareForPaint()
            self.scene().render(painter, target, self.sceneRect())
        finally:
            for item in items:
                item.setExportMode(False)
            if self.isVisible():
                self.resize(size_before)

    def sizeHint(self) -> QSize:
        return QSize(420, 240)

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()
        super().showEvent(event)

    def _theme_changed(self) -> None:
        self._once_shown(self._take_theme)

    def _units_changed(self) -> None:
        self._once_shown(self.show_units)

    def _once_shown(self, change: Callable[[], None]) -> None:
        """A hidden plot waits, so that a change to all plots costs only what is seen."""
        self._put_off[change] = None
        if self.isVisible():
            self._catch_up()

    def _catch_up(self) -> None:
        changes, self._put_off = self._put_off, {}
        for change in changes:
            change()

    def _take_theme(self) -> None:
        self._style_frame()
        self.restyle()

    def _style_frame(self) -> None:
        theme = self.heading.theme = self.theme
        self.setBackground(theme.background)
        if self._legend is not None:
            self._legend.setBrush(translucent(theme.background, 0.8))
            self._legend.setLabelTextColor(theme.text)
            self._legend.setLabelTextSize(f"{QApplication.font().pointSizeF():g}pt")
            for _, label in self._legend.items:
                label.setText(label.text)
        self.heading.set_text(self.title)
        self._label()

    def _label(self) -> None:
        self.label_axis(self.item.getAxis("bottom"), self.x_label if self._names_x_axis else "")
        self.label_axis(self.item.getAxis("left"), self.y_label)
        self.setAccessibleName(self.title or self.y_label)

    def line_up(self, *others: "Plot") -> None:
        """Give these plots and this one the same left edge, so that they can share an x axis."""
        axes = [plot.item.getAxis("left") for plot in (self, *others)]
        for axis in axes:
            axis.lined_up = axes
            axis.setWidth(None)

    def label_axis(self, axis: Axis, text: str) -> None:
        axis.theme = self.theme
        axis.set_name(text)

    def _corner(self) -> QRectF:
        """Where the button that fills the window is."""
        side = self.type_height + 6
        return QRectF(self.viewport().width() - side, 0, side, side)

    def _paint_corner(self, painter: QPainter) -> None:
        box = self._corner().adjusted(6, 6, -6, -6).toRect()
        painter.setPen(QColor(self.theme.muted))
        for x, right in ((box.left(), 1), (box.right(), -1)):
            for y, down in ((box.top(), 1), (box.bottom(), -1)):
                arm = box.width() // 3
                painter.drawLines([QLineF(x, y, x + right * arm, y), QLineF(x, y, x, y + down * arm)])

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and self._corner().contains(event.position()):
            if event.type() == QEvent.Type.MouseButtonPress and event.button() == Qt.MouseButton.LeftButton:
                QTimer.singleShot(0, self, lambda: requests.enlarge.emit(self))
                return True
        elif isinstance(event, QHelpEvent) and self._corner().contains(event.pos()):
            QToolTip.showText(event.globalPos(), "Fill the window, or go back (F11)", self)
            return True
        return super().viewportEvent(event)

    def _hover(self, position: QPointF) -> None:
        point = self.view.mapSceneToView(position)
        inside = self.view.sceneBoundingRect().contains(position) and not self.message
        QApplication.sendEvent(self, QStatusTipEvent(self.readout(point.x(), point.y()) if inside else ""))

    def _reset_on_double_click(self, event: Any) -> None:
        if event.double():
            self.reset_view()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            area = self.viewport().rect()
            if self.message:
                body = area.adjusted(0, int(self.heading.geometry().bottom()), 0, 0)
                painter.fillRect(body, QColor(self.theme.background))
                painter.setPen(QColor(self.theme.muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(body.adjusted(16, 0, -16, 0), flags, self.message)
            self._paint_corner(painter)
            if self.hasFocus() and self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange):
                painter.setPen(QColor(self.theme.accent))
                painter.drawRect(area.adjusted(0, 0, -1, -1))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Arrows pan, + and − zoom, Home shows everything. The Menu key exports."""
        key, (free_x, free_y) = Qt.Key(event.key()), self.view.mouseEnabled()
        if key in _PAN:
            area, (right, up) = self.view.viewRect(), _PAN[key]
            x, y = right * free_x * area.width() / 10, up * free_y * area.height() / 10
            self.view.translateBy(x=x or None, y=y or None)
        elif key in _ZOOM:
            self.view.scaleBy(x=_ZOOM[key] if free_x else None, y=_ZOOM[key] if free_y else None)
        elif key == Qt.Key.Key_Home:
            self.reset_view()
        else:
            event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if any(self.view.mouseEnabled()):
            super().wheelEvent(event)
        else:
            event.ignore()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Show &everything", self.reset_view)
        menu.addAction("&Fill the window, or go back\tF11", lambda: requests.enlarge.emit(self))
        menu.addAction("&Copy picture", lambda: QApplication.clipboard().setImage(export.picture(self)))
        menu.addAction("E&xport as PDF, SVG, PNG or CSV…", lambda: requests.export.emit(self))
        menu.popup(event.globalPos())
