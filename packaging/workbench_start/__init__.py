"""What an installed package does before the program starts. It is in the packages only, not in the wheel."""

import os
import sys
from pathlib import Path

CPU_LEVELS = ("x86-64-v2", "x86-64-v3")
"""The processors that kernels are compiled for: any that numpy runs on, and those with AVX2."""

_CERTIFICATES = ("/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/cert.pem", "/etc/ssl/ca-bundle.pem")


def _has_avx2() -> bool:
    if sys.platform == "win32":
        import ctypes

        avx2_instructions_available = 40
        return bool(ctypes.windll.kernel32.IsProcessorFeaturePresent(avx2_instructions_available))
    with Path("/proc/cpuinfo").open() as lines:
        flags = next(line for line in lines if line.startswith("flags")).split()
    return {"avx2", "fma", "bmi1", "bmi2", "f16c", "movbe", "abm"} <= set(flags)


def _show_in_message_box(kind: type[BaseException], error: BaseException, trace: object) -> None:
    import ctypes
    import traceback

    text = "".join(traceback.format_exception(error, limit=-4))
    ctypes.windll.user32.MessageBoxW(None, text, "Motor Workbench could not start", 0x10)


def prepare() -> None:
    """Call this before numba or ssl is imported."""
    os.environ.setdefault("NUMBA_CPU_NAME", CPU_LEVELS[_has_avx2()])
    os.environ["NUMBA_CPU_FEATURES"] = ""
    os.environ["NUMBA_CACHE_LOCATOR_CLASSES"] = "workbench_start.kernels.Locator"
    # Set for another program's Qt, these would load its plugins into ours.
    for name in ("QT_PLUGIN_PATH", "QT_QPA_PLATFORM_PLUGIN_PATH", "PYQTGRAPH_QT_LIB"):
        os.environ.pop(name, None)
    if sys.platform == "linux":
        # The system's list comes first, because it holds a company's own authorities.
        lists = (*_CERTIFICATES, f"{sys.prefix}/ssl/cacert.pem")
        os.environ.setdefault("SSL_CERT_FILE", next(filter(os.path.exists, lists)))
    elif sys.stderr is None:
        # With no console, an error that comes before the window would be seen nowhere.
        sys.excepthook = _show_in_message_box
