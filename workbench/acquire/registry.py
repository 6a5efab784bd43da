"""The kinds of source. Each one's module, and the library behind it, is imported on first use."""

from dataclasses import dataclass
from importlib import import_module

from workbench.acquire.source import Source, SourceSettings
from workbench.core.errors import WorkbenchError


@dataclass(frozen=True)
class Kind:
    title: str
    form: str
    """How its address is written."""
    module: str
    class_name: str
    options: tuple[str, ...] = ()
    """The fields of `SourceSettings` that apply to this kind alone."""

    def load(self) -> type[Source]:
        return getattr(import_module(f"workbench.acquire.{self.module}"), self.class_name)


KINDS = {
    "simulator": Kind("Simulated motor", "simulator", "paced", "SimulatorSource"),
    "sound": Kind("Sound card or USB sensor", "sound:NAME", "sound", "SoundSource"),
    "serial": Kind(
        "Serial board", "serial:PORT", "serial_port", "SerialSource", ("baud", "frame", "counter")
    ),
    "mqtt": Kind(
        "MQTT broker",
        "mqtts://USER@HOST:PORT/TOPIC",
        "mqtt",
        "MqttSource",
        ("frame", "counter", "password", "ca_file", "password_without_tls"),
    ),
    "ni": Kind("NI-DAQmx", "ni:Dev1/ai0:3", "ni", "NiSource", ("iepe_ma",)),
    "file": Kind("Replay a file", "file:PATH", "paced", "FileSource", ("repeat",)),
}


def kind_name(address: str) -> str:
    """The key in `KINDS` that an address asks for."""
    scheme = address.partition(":")[0].lower()
    return "mqtt" if scheme == "mqtts" else scheme


def make_source(address: str, settings: SourceSettings) -> Source:
    """The source at an address such as ``serial:COM3``, not yet opened."""
    scheme, _, target = address.partition(":")
    name = kind_name(address)
    if name not in KINDS:
        forms = ", ".join(kind.form for kind in KINDS.values())
        # What follows the scheme may hold a password, so it is not repeated.
        raise WorkbenchError(f"“{scheme}” is not a kind of source. Write one of: {forms}.")
    if not target and name not in ("simulator", "sound"):
        raise WorkbenchError(f"The source is incomplete. Write it as {KINDS[name].form}.")
    return KINDS[name].load()(address, settings)
