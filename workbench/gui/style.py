"""The look of the whole program: light or dark, at desk or projector size."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

from workbench.plots import theme
from workbench.plots.theme import DARK, LIGHT, Theme

PROJECTOR_SCALE = 1.45


def _mix(colour: str, other: str, share: float) -> str:
    pairs = zip(QColor(colour).getRgb()[:3], QColor(other).getRgb()[:3], strict=True)  # type: ignore[index]
    return QColor(*(round(a + share * (b - a)) for a, b in pairs)).name()


def _palette(look: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(_mix(look.panel, "#ffffff", 0.06 if look.dark else 0.7)), QColor(look.panel))
    words = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for colour, roles in (
        (look.text, words),
        (look.background, (role.Base, role.ToolTipBase)),
        (look.panel, (role.AlternateBase,)),
        (look.muted, (role.PlaceholderText,)),
        (look.accent, (role.Highlight, role.Accent, role.Link)),
        ("#ffffff", (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in words:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(_mix(look.muted, look.panel, 0.4)))
    return palette


def _sheet(look: Theme, points: float) -> str:
    levels = {"info": look.accent, "good": theme.GOOD, "warning": theme.WARNING, "error": theme.BAD}
    tints = "".join(
        f"""
        QFrame[tint="{level}"] {{ background: {_mix(look.background, colour, 0.13)}; border: none;
            border-left: 3px solid {colour}; }}
        QLabel[level="{level}"] {{ color: {_mix(colour, look.text, 0.25)}; }}"""
        for level, colour in levels.items()
    )
    return f"""
        QLabel[role="muted"] {{ color: {look.muted}; }}
        QLabel[role="heading"] {{ font-weight: 600; }}
        QLabel[role="title"] {{ font-size: {points * 1.35:.1f}pt; font-weight: 600; }}
        QFrame[surface="true"] {{ background: {look.background}; }}
        QTreeView, QListView, QTableView, QTextBrowser {{ border: 1px solid {look.border}; }}
        QTreeView:focus, QListView:focus, QTableView:focus {{ border-color: {look.accent}; }}
        QSplitter::handle {{ background: {look.border}; }}
        QPushButton {{ background: {look.background}; border: 1px solid {look.border}; border-radius: 4px;
            padding: 3px 10px; }}
        QPushButton:hover, QPushButton:checked {{ background: {_mix(look.background, look.accent, 0.16)}; }}
        QPushButton:pressed {{ background: {_mix(look.background, look.accent, 0.3)}; }}
        QPushButton:focus {{ border-color: {look.accent}; outline: none; }}
        QPushButton::menu-indicator {{ subcontrol-position: right center; right: 4px; }}
        QPushButton:disabled {{ background: {look.panel}; }}
        QPushButton[primary="true"]:enabled {{ background: {look.accent}; border-color: {look.accent};
            color: white; }}
        QPushButton[primary="true"]:hover {{ background: {_mix(look.accent, "#000000", 0.15)}; }}
        QPushButton[primary="true"]:focus {{ border-color: {look.text}; }}
        QCheckBox::indicator:unchecked, QRadioButton::indicator:unchecked {{ width: 12px; height: 12px;
            background: {look.background}; border: 1px solid {look.muted}; border-radius: 2px; }}
        QRadioButton::indicator:unchecked {{ border-radius: 7px; }}
        QLineEdit[invalid="true"] {{ border: 2px solid {theme.BAD}; border-radius: 2px; }}
        QTabWidget::pane {{ border: none; border-top: 1px solid {look.border}; }}
        QTabBar::tab {{ background: transparent; color: {look.muted}; padding: 4px 10px; border: none;
            border-bottom: 2px solid transparent; }}
        QTabBar::tab:hover {{ color: {look.text}; }}
        QTabBar::tab:selected {{ color: {look.text}; border-bottom-color: {look.accent}; }}
        QTabBar#workspaces::tab {{ padding: 7px 22px; font-weight: 600; }}
        QFrame#top {{ border-bottom: 1px solid {look.border}; }}
        QMenuBar {{ border: none; background: transparent; }}
        QStatusBar {{ border-top: 1px solid {look.border}; }}
        QStatusBar::item {{ border: none; }}
        {tints}
    """


def apply(app: QApplication, choice: str = "system", projector: bool = False) -> None:
    """`choice` is "system", "light" or "dark"."""
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    look = DARK if choice == "dark" or (choice == "system" and system_is_dark) else LIGHT
    font = QFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont))
    font.setPointSizeF(font.pointSizeF() * (PROJECTOR_SCALE if projector else 1))
    sheet = _sheet(look, font.pointSizeF())
    if sheet == app.styleSheet():
        return
    if not app.styleSheet():
        app.setStyle("Fusion")
    app.setStyleSheet("")  # Replacing a sheet takes Qt five times as long as removing it and setting another.
    app.setPalette(_palette(look))
    app.setFont(font)
    app.setStyleSheet(sheet)
    theme.appearance.theme = look
    theme.appearance.changed.emit()
