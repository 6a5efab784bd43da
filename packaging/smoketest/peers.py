"""What an installed program talks to in the test: a screen, a serial board, a broker and a sound card."""

import math
import os
import socket
import ssl
import struct
import subprocess
import threading
import time
import tty
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from bundling.tools import run

# Any whole number of periods of this has an rms of 100/√2 about its mean.
TONE = [100 * math.sin(2 * math.pi * step / 20) for step in range(200)]
_LINES = "".join(f"{value:.4f}\n" for value in TONE).encode()


@contextmanager
def running(*command: object, **options: Any) -> Iterator[subprocess.Popen]:
    process = subprocess.Popen([str(part) for part in command], stdin=subprocess.DEVNULL, **options)
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


@contextmanager
def screen() -> Iterator[None]:
    """Set DISPLAY to a new X server of a small laptop's size."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-nolisten", "tcp", "-noreset"]
    with running(*command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        os.environ["DISPLAY"] = f":{int(server.stdout.readline())}"
        yield
        del os.environ["DISPLAY"]


@contextmanager
def _repeating(step: Callable[[], object]) -> Iterator[None]:
    stop = threading.Event()

    def repeat() -> None:
        while not stop.wait(0.05):
            with suppress(OSError):  # Nobody is listening yet, or any more.
                step()

    thread = threading.Thread(target=repeat)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


@contextmanager
def serial_board() -> Iterator[str]:
    """Yield the path of a terminal that sends the tone as lines of text."""
    ours, theirs = os.openpty()
    tty.setraw(theirs)
    os.set_blocking(ours, False)
    os.fchmod(theirs, 0o666)
    with _repeating(lambda: os.write(ours, _LINES)):
        yield os.ttyname(theirs)
    os.close(ours)
    os.close(theirs)


@contextmanager
def broker(certificate: Path) -> Iterator[str]:
    """Yield the address of as much of an MQTT broker as one subscriber needs. It writes `certificate`."""
    key = certificate.with_suffix(".key")
    subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=IP:127.0.0.1"]
    run(
        "openssl",
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        *subject,
        "-keyout",
        key,
        "-out",
        certificate,
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    body = b"\0\4tone" + _LINES
    publish = bytes([0x30, len(body) % 128 + 128, len(body) // 128]) + body

    def serve() -> None:
        with context.wrap_socket(listener.accept()[0], server_side=True) as client:
            client.settimeout(30)
            client.recv(1024)
            client.sendall(b"\x20\2\0\0")
            client.sendall(b"\x90\3" + client.recv(1024)[2:4] + b"\0")
            for _ in range(200):
                client.sendall(publish)
                time.sleep(0.05)

    with socket.create_server(("127.0.0.1", 0)) as listener, _repeating(serve):
        listener.settimeout(0.1)
        yield f"mqtts://127.0.0.1:{listener.getsockname()[1]}/tone"


def write_sound_card(folder: Path, seen_as: str) -> str:
    """Write an ALSA configuration whose one device plays the tone from a file, and return its path."""
    (folder / "tone.raw").write_bytes(struct.pack(f"<{len(TONE)}h", *(round(100 * x) for x in TONE)) * 20_000)
    (folder / "alsa.conf").write_text(
        f"pcm.default {{ type plug; slave {{ format S16_LE; channels 1; rate 48000; pcm {{ type file\n"
        f'slave.pcm {{ type null }}; file "/dev/null"; infile "{seen_as}/tone.raw" }} }} }}\n'
    )
    return f"{seen_as}/alsa.conf"
