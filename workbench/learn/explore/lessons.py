"""A short guided lesson for each paper. Each step sets the whole experiment, so any may be shown first."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Step:
    title: str
    text: str
    page: str = "boundary"
    part: str = ""
    """A key of `CHARTS` on the page "charts", or of `LINE_UPS` on the page "compare"."""
    settings: Mapping[str, object] = field(default_factory=dict)
    split: str = "recording"
    view: str = "discriminant"


_PAPER = {"d": 1, "sigma": 3}

LESSONS = {
    "vta": (
        Step(
            "A signal as texture",
            "Each point is one window of vibration, turned into levels from 0 to 255. The sums and "
            "differences of samples d apart give two numbers, variance and correlation. Click a point of "
            "each class and compare their signals.",
            settings=_PAPER,
        ),
        Step(
            "Why these two features?",
            "Unser defined nine. The paper plotted pairs of them and kept the pair whose classes overlapped "
            "least. Which would you keep for this motor?",
            "charts",
            "pairs",
            _PAPER,
        ),
        Step(
            "The displacement d",
            "Samples close together are alike when a slow wave, such as the once-per-turn swing of an "
            "unbalance, outweighs the fast ones. The paper chose d = 1; the best d depends on the machine "
            "and the sample rate.",
            "charts",
            "displacements",
            _PAPER,
        ),
        Step(
            "The kernel width σ",
            "Only the ringed support vectors shape the boundary. This σ is tiny, so the boundary wraps "
            "itself around single windows. Drag σ to the right, and watch the boundary relax and the scores "
            "change.",
            settings={"d": 1, "sigma": 0.02},
        ),
        Step(
            "Choosing d and σ",
            "Click a cell to try it. Left to itself, the program chooses both inside each training fold, so "
            "that the windows it is scored on have no say.",
            "charts",
            "map",
            _PAPER,
        ),
        Step(
            "Is the curve needed?",
            "The paper compares the SVM with two straight lines and with nearest neighbours. Do their scores "
            "differ by more than their spread over the folds? Then look at their Boundaries.",
            "compare",
            "texture",
            _PAPER,
        ),
        Step(
            "An honest score",
            "The paper reports 99.7% on windows set aside from its own data. Shuffling windows puts parts "
            "of one recording on both sides of the test. Compare that score with the one by recording "
            "beside it, then open recordings of your own.",
            split="windows",
        ),
    ),
    "cohog-elmsrc": (
        Step(
            "A signal as an image",
            "Each window becomes a scalogram. coHOG counts which edge directions lie next to which in that "
            "image: 6144 numbers, shown here on a plane. Click a point to see its signal, and Inspect for "
            "its image.",
        ),
        Step(
            "What each fault looks like",
            "Impacts ring the housing and draw upright streaks in the scalogram, so each fault leaves its "
            "own pattern of counts.",
            "charts",
            "means",
        ),
        Step(
            "Clusters without labels",
            "The first plot was turned to part the classes. t-SNE never sees the labels: clusters that "
            "appear here are in the features themselves.",
            "charts",
            "tsne",
        ),
        Step(
            "Two classifiers",
            "The ELM answers at once. Where its two largest outputs differ by less than δ, SRC rebuilds the "
            "window from training windows and decides instead; those are boxed. Drag δ: nothing is "
            "retrained.",
            settings={"delta": 1.0},
        ),
        Step(
            "Choosing δ",
            "A larger δ catches more of the ELM's mistakes, but sends more windows to the slower SRC. The "
            "paper chose 0.5.",
            "charts",
            "delta",
        ),
        Step(
            "Do the pairs matter?",
            "Plain HOG counts single directions, in 128 numbers. The paper reports 94.67% for it and 98.59% "
            "for coHOG, on shuffled windows of real bearings. Does that order hold on these simulated ones?",
            "compare",
            "hog",
        ),
        Step(
            "What has it learned?",
            "Here each load is left out in turn. On real data these features recognise the very bearing "
            "they were trained on, and fail on another. For a machine it has not seen, choose the preset "
            "Automatic.",
            split="load",
        ),
    ),
}
