"""Other libraries' Morlet transforms, each set to ω₀ = 6 and scaled so that a sine reads its amplitude."""

import os
from functools import cache

import numpy as np
import pywt

from workbench.core.threads import CORES

RATE = 12000
CENTRE = 6 / (2 * np.pi)


@cache
def _ssqueezepy_wavelet(length, rows):
    """One for each size, because it keeps its filter bank between calls."""
    from ssqueezepy import Wavelet
    from ssqueezepy.utils import cwt_utils

    # It refuses scales that it cannot name, as those of a linear frequency axis, yet transforms any alike.
    cwt_utils.infer_scaletype = lambda scales: ("linear", None)
    return Wavelet(("morlet", {"mu": 6, "dtype": "float32"}))


def ssqueezepy(signal, frequencies_hz, padded=True):
    """Also takes a batch of signals. It wants its frequencies falling."""
    os.environ["SSQ_PARALLEL"] = "1"
    from ssqueezepy import cwt

    wavelet = _ssqueezepy_wavelet(signal.shape[-1], len(frequencies_hz))
    scales = (CENTRE * RATE / frequencies_hz).astype(np.float32)
    magnitudes = np.abs(cwt(signal, wavelet, scales=scales, padtype="reflect" if padded else None)[0])
    magnitudes *= 2 / float(wavelet.fn(np.array([6.0], np.float32))[0])
    return magnitudes


def fcwt(signal, frequencies_hz):
    """Frequencies must fall in equal ratios. It treats the signal as periodic."""
    import fcwt

    wavelet = fcwt.Morlet(CENTRE)
    low, high = float(frequencies_hz[-1]), float(frequencies_hz[0])
    scales = fcwt.Scales(wavelet, fcwt.FCWT_LOGSCALES, RATE, low, high, len(frequencies_hz))
    out = np.empty((len(frequencies_hz), len(signal)), np.complex64)
    fcwt.FCWT(wavelet, CORES, False, False).cwt(signal, scales, out)
    magnitudes = np.abs(out)
    magnitudes *= 2 / (len(signal) * np.sqrt(2 * np.pi) * np.pi**-0.25)
    return magnitudes


def pywavelets(signal, frequencies_hz):
    scales = CENTRE * RATE / frequencies_hz
    magnitudes = np.abs(pywt.cwt(signal, scales, f"cmor2.0-{CENTRE}", method="fft", precision=16)[0])
    # It integrates the wavelet over each sample, which lowers the gain at high frequencies.
    return magnitudes * (2 / np.sqrt(scales) / np.sinc(frequencies_hz / RATE))[:, None]
