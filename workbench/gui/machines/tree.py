"""Sites, machines and points, worst first."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFont, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from workbench.gui.widgets.marks import mark, state_word
from workbench.gui.widgets.rows import fit_columns
from workbench.gui.widgets.text import em, tooltip
from workbench.store.entries import Node
from workbench.store.names import name_key

Key = tuple[str, int]
"""A node's kind and id."""
Branch = tuple[Node, ...]
"""A site, or a site and a machine, or those and a point."""

_FEW = 20
_ROOMY_EM = 24


def key_of(node: Node) -> Key:
    return node.kind, node.id


def path_to(nodes: Sequence[Node], key: Key | None) -> Branch:
    for node in nodes:
        if key_of(node) == key:
            return (node,)
        if below := path_to(node.children, key):
            return (node, *below)
    return ()


class _Item(QTreeWidgetItem):
    """Its children are made when it is first opened: most of a large site is never looked at."""

    def __init__(self, path: Branch) -> None:
        node, condition = path[-1], path[-1].condition
        since = f"{condition.since:%Y-%m-%d}" if condition.since and condition.state != "normal" else ""
        assessment = condition.assessment
        super().__init__([node.name, state_word(assessment) if condition.state else "", since])
        self.path = path
        self.setIcon(0, mark(condition.state and assessment.colour))
        self.setToolTip(
            0, tooltip(f"{node.name}\n{assessment.title}" + ", acknowledged" * condition.acknowledged)
        )
        if condition.in_alarm and not condition.acknowledged:
            font = QFont()
            font.setWeight(QFont.Weight.DemiBold)
            self.setFont(0, font)
        if node.children:
            self.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)


class MachineTree(QTreeWidget):
    picked = Signal()
    """The user chose another node."""

    def __init__(self) -> None:
        super().__init__()
        self.sites: Sequence[Node] = ()
        self._items: dict[Key, _Item] = {}
        self._wanted = ""
        self.setAccessibleName("Machines, worst first")
        self.setHeaderLabels(["Worst first", "State", "Since"])
        self.setUniformRowHeights(True)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # Machines often differ only in their numbers.
        self.setIndentation(em(self, 0.8))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        fit_columns(self, {1: "unknown", 2: "2000-00-00"})
        self.itemExpanded.connect(self._fill)
        self.currentItemChanged.connect(lambda: self.picked.emit())

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a narrow tree, as with a projector's type, the dates give way to the names."""
        super().resizeEvent(event)
        self.setColumnHidden(2, self.width() < em(self, _ROOMY_EM))

    def path(self) -> Branch:
        item = self.currentItem()
        return item.path if isinstance(item, _Item) else ()

    def _matching(self, above: Branch, nodes: Sequence[Node]) -> list[_Item]:
        def matches(node: Node) -> bool:
            return self._wanted in name_key(node.name) or any(map(matches, node.children))

        everything = not self._wanted or any(self._wanted in name_key(node.name) for node in above)
        items = [_Item((*above, node)) for node in nodes if everything or matches(node)]
        self._items |= {key_of(item.path[-1]): item for item in items}
        return items

    def _fill(self, item: QTreeWidgetItem) -> None:
        if isinstance(item, _Item) and not item.childCount():
            item.addChildren(self._matching(item.path, item.path[-1].children))

    def _open(self, key: Key) -> None:
        if item := self._items.get(key):
            self._fill(item)
            item.setExpanded(True)

    def show_sites(self, sites: Sequence[Node], chosen: Key | None = None) -> None:
        """Keep what is open and chosen, unless `chosen` names another node. At first, choose the worst."""
        opened = [key for key, item in self._items.items() if item.isExpanded()]
        path = [key_of(node) for node in reversed(self.path())]
        # A large site starts closed, or it would push the other sites' alarms out of sight.
        fresh = (site for site in sites if self._wanted or key_of(site) not in self._items)
        new = [
            key_of(site) for site in fresh if self._wanted or len(sites) == 1 or len(site.children) <= _FEW
        ]
        scrolled, self.sites = self.verticalScrollBar().value(), sites
        with QSignalBlocker(self):
            self.clear()
            self._items = {}
            self.addTopLevelItems(self._matching((), sites))
            for key in (*new, *opened):
                self._open(key)
            self.verticalScrollBar().setValue(scrolled)
            for key in filter(
                None, (chosen, *(each for each in path if each[0] != "site" or not self._wanted))
            ):
                for node in path_to(sites, key)[:-1]:
                    self._open(key_of(node))
                if key in self._items:
                    self.setCurrentItem(self._items[key])
                    return
            if first := self.topLevelItem(0):
                self.setCurrentItem(first.child(0) or first)

    def choose(self, key: Key) -> None:
        self.show_sites(self.sites, key)
        self.picked.emit()

    def find_names(self, text: str) -> None:
        self._wanted = name_key(text)
        before = self.path()
        self.show_sites(self.sites)
        if self.path() != before:
            self.picked.emit()
