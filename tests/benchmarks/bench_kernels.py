"""The papers' kernels, each beside its peers, with the results checked to agree."""

from dataclasses import replace
from functools import partial
from importlib.util import find_spec

import numpy as np
from sklearn.linear_model import Lasso
from sklearn.preprocessing import normalize, scale
from sklearn.svm import SVC

from tests.benchmarks import wavelet_peers as peers
from tests.benchmarks.timing import DATA, Row, best, duration, faster, seconds
from tests.benchmarks.wavelet_peers import RATE
from workbench.dsp import scalogram
from workbench.features.cohog import OFFSETS, CoHog
from workbench.features.images import image_frequencies_hz
from workbench.features.texture import FEATURES, quantise, texture_features
from workbench.files import read_dataset
from workbench.learn.src import SPARSITY, Src
from workbench.learn.svm import RbfSvm
from workbench.simulate import examples

FREQUENCIES = np.geomspace(4000, 30, 128)


def recordings():
    """The bearing paper's recordings where they are at hand."""
    table = DATA / "cwru" / "paper.csv"
    return read_dataset(table) if table.exists() else examples.bearing_dataset()


def agreeing(row, difference, limit, of):
    """The row with how far the results differ. Past `limit`, its speed does not count."""
    met = row.met if difference <= limit else False
    return replace(row, measured=f"{row.measured}; {of} differ by {difference:.2g}", met=met)


def row_error(ours, theirs):
    return float((np.abs(ours - theirs).max(axis=1) / theirs.max(axis=1)).max())


def scalogram_columns(signal):
    signal = signal[: 2**19]
    for name, frequencies in (("log", FREQUENCIES), ("linear", np.linspace(4000, 30, 128))):
        ours = partial(scalogram, signal, RATE, frequencies, 2048)

        def theirs(frequencies=frequencies):
            return peers.ssqueezepy(signal, frequencies).reshape(128, 2048, -1).max(axis=2)

        difference = row_error(ours(), theirs())
        work = f"Scalogram, 2¹⁹ samples × 128 {name} frequencies to 2048 columns"
        row = faster(work, best(ours, 7), "ssqueezepy", min(seconds(theirs) for _ in range(2)), 10)
        yield agreeing(row, difference, 0.03, "shares of a row's peak")


def scalogram_in_full(signal, powers=(12, 19, 22)):
    for power, written, repeats in ((12, "2¹²", 50), (19, "2¹⁹", 2), (22, "2²²", 1)):
        if power not in powers:
            continue
        part = signal[: 2**power]
        # A peer holds several complex copies of its result, so it takes 2²² samples in bands of rows.
        bands = np.split(np.arange(128), 8 if power > 20 else 1)
        ours = partial(scalogram, part, RATE, FREQUENCIES)
        rivals = {"ssqueezepy": partial(peers.ssqueezepy, padded=False)}
        if find_spec("fcwt"):
            rivals["fCWT"] = peers.fcwt
        # The peers wrap around at the ends, where we mirror.
        inner = slice(1800, -1800, 1 + 2**power // 2**16)
        reference, times, difference = ours()[:, inner].copy(), {}, 0.0
        for name, rival in rivals.items():
            difference = max(
                difference, row_error(reference[bands[0]], rival(part, FREQUENCIES[bands[0]])[:, inner])
            )
            times[name] = sum(
                min(seconds(partial(rival, part, FREQUENCIES[band])) for _ in range(repeats))
                for band in bands
            )
        name = min(times, key=times.get)
        row = faster(
            f"Scalogram in full, {written} samples × 128",
            min(seconds(ours) for _ in range(repeats + 1)),
            name,
            times.pop(name),
            2,
        )
        slower = (
            "".join(f"; {other} {duration(time_s)}" for other, time_s in times.items())
            or "; fCWT is not installed"
        )
        yield agreeing(
            replace(row, measured=row.measured + slower), difference, 0.03, "shares of a row's peak"
        )


def scalogram_beside_pywavelets(signal):
    part = signal[: 2**15]
    ours, theirs = partial(scalogram, part, RATE, FREQUENCIES), partial(peers.pywavelets, part, FREQUENCIES)
    levels = [np.sqrt(np.mean(each()[:, 1800:-1800] ** 2, axis=1)) for each in (ours, theirs)]
    row = faster("Scalogram in full, 2¹⁵ samples × 128", best(ours), "PyWavelets", seconds(theirs))
    yield agreeing(
        row, float(np.median(np.abs(levels[0] / levels[1] - 1))), 0.03, "rows' levels, at the median,"
    )


def numpy_cohog(windows):
    frequencies = image_frequencies_hz(RATE)[::-1]
    magnitudes = peers.ssqueezepy(windows, frequencies)[:, ::-1, ::4]
    images = np.rint(magnitudes * (255 / magnitudes.max(axis=(1, 2), keepdims=True)))
    padded = np.pad(images, ((0, 0), (1, 1), (1, 1)), mode="edge")
    angles = np.arctan2(
        padded[:, 2:, 1:-1] - padded[:, :-2, 1:-1], padded[:, 1:-1, 2:] - padded[:, 1:-1, :-2]
    )
    octants = np.floor(angles * np.float32(4 / np.pi) + 1e-5).astype(np.int32) & 7
    cells = (
        np.arange(len(windows))[:, None, None] * 16 + np.arange(64)[:, None] // 16 * 4 + np.arange(256) // 64
    )
    firsts, counts = cells * 64 + octants * 8, []
    for rise, shift in OFFSETS:
        start, stop = max(0, -shift), 256 - max(0, shift)
        codes = firsts[:, : 64 - rise, start:stop] + octants[:, rise:, start + shift : stop + shift]
        counts.append(np.bincount(codes.ravel(), minlength=len(windows) * 1024).reshape(-1, 16, 64))
    return np.stack(counts, axis=2).reshape(len(windows), -1)


def cohog(signal):
    windows = signal[: 2**19].reshape(-1, 1024)

    def theirs():
        return np.concatenate([numpy_cohog(batch) for batch in np.split(windows, 32)])

    ours = partial(CoHog().transform, windows)
    reference = theirs()
    row = faster("512 windows to coHOG vectors", best(ours), "ssqueezepy and numpy", best(theirs, 2), 3)
    yield agreeing(row, np.abs(ours() - reference).sum() / reference.sum(), 0.03, "shares of all counts")


def numpy_texture(levels, d):
    """Variance and correlation from the two histograms of each window."""
    wide, k = levels.astype(np.int16), np.arange(511)
    sums = np.array([np.bincount(row, minlength=511) for row in wide[:, :-d] + wide[:, d:]])
    differences = np.array([np.bincount(row, minlength=511) for row in wide[:, :-d] - wide[:, d:] + 255])
    pairs = levels.shape[1] - d
    spread, contrast = sums @ k**2 / pairs - (sums @ k / pairs) ** 2, differences @ (k - 255) ** 2 / pairs
    return np.column_stack([spread + contrast, spread - contrast]) / 2


def texture(signal):
    levels = quantise(np.lib.stride_tricks.sliding_window_view(signal, 4096)[::400][:5000])
    ours, theirs = partial(texture_features, levels, 3), partial(numpy_texture, levels, 3)
    row = faster(
        "Texture after a move of d, 5000 windows", best(ours, 30), "numpy histograms", best(theirs), 20
    )
    yield agreeing(row, np.abs(ours() - theirs()).max(), 1e-6, "values")
    yield Row("The same, all nine features", duration(best(partial(texture_features, levels, 3, FEATURES))))


def boundary(signal):
    axis = np.linspace(-3, 3, 256)
    cells = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    labels = np.arange(5000) % 2
    for name, distance in (("separate", 3.5), ("overlap", 1.0)):
        points = scale(np.random.default_rng(0).normal(size=(5000, 2)) + distance * labels[:, None])
        ours = partial(RbfSvm().fit(points, labels).decision_grid, axis, axis)
        machine, values = SVC(gamma=1 / 3).fit(points, labels), []
        peer_s = seconds(
            lambda machine=machine, values=values: values.extend(machine.decision_function(cells)[None])
        )
        winner, margin = ours()
        work = f"256 × 256 boundary, classes {name} ({len(machine.support_)} support vectors)"
        row = faster(work, best(ours, 10), "scikit-learn", peer_s, 50)
        yield agreeing(row, np.abs(((2 * winner - 1) * margin).ravel() - values[0]).max(), 1e-6, "values")


def sparse_codes(signal):
    features = CoHog().transform(signal[: 2200 * 1024].reshape(-1, 1024))
    features -= features.mean(axis=0)
    test, train = features[::11], np.delete(features, slice(None, None, 11), axis=0)
    src = Src().fit(train, np.arange(len(train)) // 500)
    atoms, targets = src.atoms_.T, normalize(test).T
    gram = atoms.T @ atoms
    lasso = Lasso(SPARSITY / (2 * len(atoms)), positive=True, fit_intercept=False, copy_X=False)

    def objective(codes):
        return np.sum((atoms @ codes.T - targets[:, : len(codes)]) ** 2, axis=0) + SPARSITY * codes.sum(
            axis=1
        )

    ours_s, reached = best(partial(src.codes, test)) / len(test), objective(src.codes(test))
    peers = (("Lasso", False, 10, 10), ("Lasso given the Gram matrix", gram, len(test), 2))
    for name, precompute, count, target in peers:
        peer_s = (
            best(partial(lasso.set_params(precompute=precompute).fit, atoms, targets[:, :count]), 1) / count
        )
        row = faster("SRC on 2000 coHOG atoms, for each window", ours_s, name, peer_s, target)
        yield agreeing(
            row, np.abs(reached[:count] / objective(lasso.coef_) - 1).max(), 1e-4, "objectives, as shares,"
        )


def long_signal():
    joined = np.concatenate([each.channel.samples for each in recordings()[::-1]])
    return np.resize(joined, 2**22).astype(np.float32)


def run():
    signal = long_signal()
    for part in (
        scalogram_columns,
        scalogram_in_full,
        scalogram_beside_pywavelets,
        cohog,
        texture,
        boundary,
        sparse_codes,
    ):
        yield from part(signal)
