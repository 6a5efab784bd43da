"""Adding, changing and deleting entries of the machine history, and undoing a deletion."""

from dataclasses import replace
from datetime import datetime
from sqlite3 import Connection

from PySide6.QtWidgets import QLineEdit, QListWidget, QPlainTextEdit

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.gui.machines.forms import Form, TimeField
from workbench.gui.machines.link import link_of
from workbench.gui.machines.tree import Branch
from workbench.gui.widgets import dialogs
from workbench.gui.widgets.fields import Choice
from workbench.gui.widgets.text import Text, button
from workbench.gui.workspace import Shell
from workbench.store import bin, measurements, register
from workbench.store.entries import DEFAULT_SITE, Asset, Event, Measurement, Site
from workbench.store.timeline import save_event


def add_entry(shell: Shell, kind: register.Kind, path: Branch) -> None:
    """Ask for a name, and add a site, a machine of the chosen site or a point of the chosen machine."""

    def save(db: Connection, text: str) -> int:
        if kind == "site":
            return register.save_site(db, Site(text)).id
        if kind == "point":
            return register.save_point(db, register.point_named(path[1].id, text)).id
        site_id = path[0].id if path else register.named_site(db, DEFAULT_SITE)
        return register.save_machine(db, Asset(site_id, text)).id

    def saved(entry_id: int) -> None:
        form.succeeded()
        link_of(shell).wanted = kind, entry_id

    def submit() -> None:
        text = name.text()
        link_of(shell).write(lambda db: save(db, text), saved, form.failed)

    form = Form(shell, f"New {kind}", "Add", submit)
    name = form.fields.add("Name", QLineEdit())
    name.setPlaceholderText({"site": "North works", "machine": "Pump 3", "point": "DE horizontal"}[kind])
    name.setFocus()
    form.open()


def edit_event(shell: Shell, event: Event, point_id: int) -> None:
    """Ask for the time and the text of a note or a repair, new or old."""

    def submit() -> None:
        changed = replace(event, time=when.value(), text=text.toPlainText(), point_id=scope.value())
        link_of(shell).write(lambda db: save_event(db, changed), form.succeeded, form.failed)

    form = Form(shell, event.kind.title(), "Save", submit)
    text = form.fields.add("What was done" if event.kind == "repair" else "Note", QPlainTextEdit(event.text))
    text.setTabChangesFocus(True)
    text.setFocus()
    when = form.fields.add("When", TimeField(event.time))
    scope = form.fields.add("Concerns", Choice([("The whole machine", None), ("This point", point_id)]))
    scope.set_value(event.point_id)
    if event.kind == "repair":
        form.fields.add("", Text("The first measurement from this time on starts a new baseline.", "muted"))
    form.open()


def new_event(kind: str, machine_id: int) -> Event:
    return Event(
        machine_id, datetime.now().replace(microsecond=0), "repair" if kind == "repair" else "note", ""
    )


def edit_time(shell: Shell, measurement: Measurement) -> None:
    def submit() -> None:
        time = when.value()
        link_of(shell).write(
            lambda db: measurements.change_time(db, measurement.id, time), form.succeeded, form.failed
        )

    form = Form(shell, f"Time of {measurement.name}", "Save", submit)
    when = form.fields.add("Recorded", TimeField(measurement.time))
    when.setFocus()
    form.open()


def choose_baseline(shell: Shell, measurement: Measurement) -> None:
    """Start the point's baseline again from this measurement."""

    def change(db: Connection) -> None:
        register.save_point(
            db, replace(register.load_point(db, measurement.point_id), baseline_id=measurement.id)
        )

    link_of(shell).write(change)


def show_bin(shell: Shell) -> None:
    """List what has been deleted, to bring it back or remove it for good."""
    link = link_of(shell)

    def load(_: Progress) -> list[bin.Deleted]:
        with link.history.reading() as db:
            return bin.contents(db)

    def show(deleted: list[bin.Deleted]) -> None:
        def bring_back() -> None:
            chosen = [deleted[index.row()] for index in listing.selectedIndexes()]
            if not chosen:
                raise WorkbenchError("Choose what to bring back.")

            def undelete(db: Connection) -> None:
                for each in chosen:
                    bin.undelete(db, each.table, each.id)

            link.write(undelete, form.succeeded, form.failed)

        def empty() -> None:
            question = "Remove everything in the bin, with its recordings? This cannot be undone."
            if dialogs.choose(shell, question, "Keep it", "Remove for good") == "Remove for good":
                link.run("Emptying the bin", lambda _: bin.empty(link.history), emptied, form.failed)

        def emptied(_: None) -> None:
            form.succeeded()
            link.emptied.emit()

        if not deleted:
            shell.notify("The bin is empty.")
            return
        form = Form(shell, "Bin", "Bring back", bring_back)
        listing = form.fields.add("", QListWidget())
        listing.setAccessibleName("Deleted entries")
        listing.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        listing.addItems(
            [f"{each.time:%Y-%m-%d %H:%M}  {each.table}: {' '.join(each.name.split())}" for each in deleted]
        )
        listing.setCurrentRow(0)
        listing.setFocus()
        form.buttons.addButton(button("Empty the bin…", empty), form.buttons.ButtonRole.ResetRole)
        form.open()

    shell.jobs.submit("machines bin", load, show)
