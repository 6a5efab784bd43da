"""A run of transfer learning, with a t-SNE map of each of its two layers."""

from dataclasses import dataclass

from workbench.core.progress import Progress, portion
from workbench.learn.explore.experiment import Experiment
from workbench.learn.explore.scene import Scene
from workbench.learn.explore.scenes import projection_scene
from workbench.learn.projections import tsne
from workbench.learn.transfer import TransferRun, train_transfer


@dataclass(frozen=True, eq=False)
class MappedRun:
    run: TransferRun
    maps: list[Scene]


def mapped_run(experiment: Experiment, progress: Progress) -> MappedRun:
    run = train_transfer(experiment.study, experiment.method, experiment.split, portion(progress, 0, 0.85))
    maps = [
        projection_scene(tsne(activations, portion(progress, 0.85, 1)), run.classes, run.labels, title)
        for title, activations in run.layers.items()
    ]
    return MappedRun(run, maps)
