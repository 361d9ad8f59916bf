"""These dialogs work out a proof, a comparison, or each way of keeping weights."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from ...data.progress import Progress
from ...data.text import counted
from ...engine.analysis.compare import compare, each_way_of_keeping
from ...engine.plots.figures import save_figure
from ...engine.plots.views import STILL_SUFFIXES, comparison_views
from ...engine.separability.certificates import Witness
from ...engine.separability.proof import prove
from ...engine.separability.sizes import is_slow_to_prove
from ...engine.storage.exports import export_runs
from ...engine.training.snapshot import Snapshot
from ..figures.heat import gallery
from ..state.training import jobs
from ..state.training.bench import Bench
from ..text import tables
from ..text.comparison import comparison, repeats_words, settings_lines
from ..text.document import Heading
from ..text.hints import hint
from ..text.proof_wording import SLOW, explanation, headline
from .result import Illustration, Parts, ResultDialog
from .save import Saver, saved

_PICTURES = 4


def proof_dialog(snapshot: Snapshot) -> ResultDialog:
    def work(progress: Progress) -> Parts:
        parts = []
        for proof in prove(snapshot.problem, progress):
            parts += [Heading(headline(snapshot, proof)), *explanation(snapshot, proof)]
            if snapshot.dataset.shape and isinstance(proof.certificate, Witness):
                parts.append(_witness_pictures(snapshot, proof.certificate))
        return parts

    space = " in the kernel's space" if snapshot.problem.encoder.kernel else ""
    warning = SLOW if is_slow_to_prove(snapshot.problem) else ""
    return ResultDialog(f"Is it linearly separable{space}?", work, warning)


def _witness_pictures(snapshot: Snapshot, witness: Witness) -> Illustration:
    """Show the samples that weigh most."""
    dataset = snapshot.dataset
    heaviest = witness.samples[np.argsort(-witness.weights)[:_PICTURES]]
    tiles = [
        (f"{at}: {dataset.classes[dataset.labels[at]]}", dataset.picture(at)) for at in heaviest
    ]
    return Illustration(
        lambda p, width, height: gallery(tiles, p, width, height, (1, _PICTURES)), 11
    )


def comparison_dialog(
    bench: Bench,
    snapshot: Snapshot,
    vary: Mapping[str, Sequence[object]],
    seeds: int,
    folds: int | None,
) -> ResultDialog:
    def work(progress: Progress) -> Parts:
        variants = compare(snapshot.problem, vary, seeds, progress, folds)

        def aside(export: Callable[..., object]) -> Callable[[Path], None]:
            return lambda path: bench.trainer.submit(
                jobs.aside(lambda: export(variants, path), saved(bench, path))
            )

        inputs = snapshot.problem.paths
        dialog.savers = [
            Saver("runs.csv", "A row for each run", (".csv",), inputs, aside(export_runs)),
            *(
                Saver(
                    f"{name}{STILL_SUFFIXES[0]}",
                    f"{view.title}, as PNG, .svg or .pdf",
                    STILL_SUFFIXES,
                    inputs,
                    aside(partial(save_figure, view=name, name=snapshot.dataset.name)),
                )
                for name, view in comparison_views(variants).items()
            ),
        ]
        return [*settings_lines(variants), "", *comparison(variants)]

    dialog = ResultDialog(f"The mean and deviation over {repeats_words(seeds, folds)}", work)
    return dialog


def keeping_dialog(snapshot: Snapshot) -> ResultDialog:
    def work(progress: Progress) -> Parts:
        table = tables.keeping_table(each_way_of_keeping(snapshot, progress))
        return [table, hint("The keep setting ([settings]) chooses which gives the answers.")]

    return ResultDialog(
        f"Each way of keeping weights, after {counted(snapshot.epoch, 'epoch')}", work
    )
