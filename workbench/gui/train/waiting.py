"""What stands in a view's place while it has nothing to show."""

from collections.abc import Callable

from workbench.gui.widgets.text import EmptyView, Text


class Waiting(EmptyView):
    """Its words, and its one button, change with the reason."""

    def __init__(self) -> None:
        super().__init__("", "", [("", lambda: self._action and self._action())])
        self._action: Callable[[], object] | None = None
        title, self.words = self.findChildren(Text)
        title.hide()

    def say(self, words: str, offer: str = "", action: Callable[[], object] | None = None) -> None:
        self._action = action
        self.words.setText(words)
        self.buttons[0].setText(offer)
        self.buttons[0].setVisible(bool(offer))
