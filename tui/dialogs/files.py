"""Opening and saving from the app."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from operator import attrgetter
from pathlib import Path

from ...data.errors import InputError, Unclear
from ...data.files import write_text
from ...data.progress import Progress
from ...data.schema import ReadOptions
from ...data.text import printable
from ...data.user.home import kept_work
from ...data.user.picture_folder import write_pictures
from ...data.user.sheet import sheet_text
from ...engine.document import Document
from ...engine.experiments import EXPERIMENTS, Experiment
from ...engine.rules.rule import SIGNATURE
from ...engine.sources import Source
from ...engine.storage.run_file import read_run
from ...engine.training.run import Run
from ..figures.art import thumbnail
from ..state.autosaving.drawing_autosave import EarlierDrawing
from ..state.files.opening import ModelOnly, Opened, OpenedPicture, open_anything
from ..state.files.saving import FORMATS, Format
from ..state.training import jobs, moves
from ..state.training.bench import Bench
from ..state.training.session import Ticket
from ..text import wording
from ..text.kept_wording import kept_run_words
from .path_prompt import PathPrompt, Shortcuts
from .preview import Preview
from .save import Saver, ask_what_for, saved

_FIRST_KEPT, _FIRST_DRAWINGS = 4, 2


def ask_to_open(bench: Bench, starts_at_experiments: bool = False) -> None:
    """Offer the user's earlier work, the experiments and the files, in one list."""

    def check(path: Path) -> None:
        if not path.exists():
            raise InputError(f"{path}: there is no such file, folder or experiment.")

    def chosen(choice: Path | Experiment | EarlierDrawing) -> None:
        if isinstance(choice, Path):
            open_path(bench, choice)
        elif isinstance(choice, Experiment):
            open_source(bench, Source(choice.name))
        else:
            bench.open_picture(sheet_text(choice.sheet), choice.when)

    drawings = bench.earlier_drawings() if bench.snapshot.dataset.shape else []
    shortcuts = [
        Shortcuts("Your kept runs and tables", kept_work(), kept_run_words, _FIRST_KEPT),
        Shortcuts("Your earlier drawings", drawings, _drawing, _FIRST_DRAWINGS),
        Shortcuts(
            "Experiments", list(EXPERIMENTS.values()), _experiment, name_of=attrgetter("name")
        ),
    ]
    present = bench.snapshot.problem.source.experiment or EXPERIMENTS["eight"]
    title = "Open an experiment, a dataset, a picture or a run"
    PathPrompt[Experiment | EarlierDrawing](
        title, "", check, shortcuts, present if starts_at_experiments else None
    ).ask(bench.app, chosen, suits_any_data=True)


def _drawing(drawing: EarlierDrawing) -> tuple[str, str]:
    return f"{drawing.when}  a drawing", thumbnail(drawing.sheet > 0)


def _experiment(each: Experiment) -> tuple[str, str]:
    return f"{each.name:<9}{each.title}", each.watch


def open_path(bench: Bench, path: Path) -> None:
    is_taken = str(path) in (*EXPERIMENTS, "-")  # a file may be called `sum`
    open_source(bench, Source(str(path.resolve() if is_taken else path)))


def load_own_rule(bench: Bench) -> None:
    """Reload the file that the user has named, or else ask for one."""
    shown, ticket = bench.snapshot, bench.ticket

    def use(file: str) -> None:
        if shown.has_data:
            bench.trainer.submit(
                jobs.restart(
                    lambda run, progress: moves.with_rule(run, file, progress), ticket.any_run
                )
            )
        else:
            open_source(bench, shown.problem.source, {"learner": file})

    def check(path: Path) -> None:
        if path.suffix.lower() != ".py" or not path.is_file():
            raise InputError(f"{path}: name a .py file with a function {SIGNATURE}.")

    if shown.has_data and shown.problem.rule.is_users_own:
        use(shown.problem.settings.learner)
    else:
        PathPrompt(f"Run your own {SIGNATURE}", "", check).ask(
            bench.app, lambda path: use(str(path))
        )


def open_source(bench: Bench, source: Source, changes: Mapping[str, object] | None = None) -> None:
    shown = bench.snapshot

    def make(progress: Progress) -> Opened:
        opened, origin = None, shown.problem.source
        if not shown.has_data and not source.experiment:  # this may be the data that it lacks
            with suppress(InputError):
                opened = read_run(origin.name).reopen(source.name, progress)
        if opened is None:
            opened, origin = open_anything(source, changes or {}, progress=progress), source
        if isinstance(opened, Run):
            bench.trainer.autosave.opened(opened, origin)
        return opened

    bench.trainer.submit(
        jobs.replace_run(make, lambda opened: present(bench, opened, source, changes or {}))
    )


def present(bench: Bench, opened: object, source: Source, changes: Mapping[str, object]) -> None:
    """Show whatever was opened. A run has already taken over."""
    match opened:
        case Unclear():
            _ask(
                bench,
                opened,
                source,
                lambda new: open_source(bench, replace(source, options=new), changes),
            )
        case OpenedPicture(text=text, name=name):
            bench.open_picture(text, name)
        case ModelOnly(why=why):
            bench.trainer.submit(jobs.show_model(opened, bench.ticket))
            bench.app.notify(why, severity="warning", timeout=20, markup=False)
        case Run(problem=problem):
            tell_remarks(bench, opened)
            dataset = problem.dataset
            if (
                problem.source == source
                and not (opened.history or dataset.classic)
                and (dataset.layout or dataset.notes)
            ):
                show_reading(bench)


def tell_remarks(bench: Bench, run: Run) -> None:
    for remark in run.remarks:
        bench.app.notify(printable(remark), severity="warning", timeout=20, markup=False)


def show_reading(bench: Bench) -> None:
    problem = bench.snapshot.problem
    dataset, source = problem.dataset, problem.source
    counts = [f"{name} ({count:,})" for name, count in dataset.class_counts().items()]
    lines = [wording.data_summary(problem), f"Classes: {', '.join(counts)}."]
    lines += [*(f"{guess.reason}." for guess in dataset.guesses), *dataset.remarks]
    options = None if source.name == "-" or source.experiment else source.options
    Preview("How it was read", lines, dataset.layout, options).ask(
        bench.app, partial(_read_again, bench)
    )


def _read_again(bench: Bench, options: ReadOptions) -> None:
    def read(document: Document, progress: Progress) -> Document | Unclear:
        try:
            return document.with_data(replace(document.source, options=options), progress)
        except Unclear as question:
            return question

    def show(result: Run | Unclear) -> None:
        if isinstance(result, Run):
            tell_remarks(bench, result)
            show_reading(bench)
        else:
            source = replace(bench.snapshot.problem.source, options=options)
            _ask(bench, result, source, partial(_read_again, bench))

    bench.trainer.submit(jobs.revise(read, bench.ticket.any_run, show, catches_up=False))


def _ask(
    bench: Bench, question: Unclear, source: Source, then: Callable[[ReadOptions], None]
) -> None:
    lines = ["It is not clear how to read it.", question.cause]
    Preview(Path(source.name).name, lines, question.layout, source.options, question.choices).ask(
        bench.app, then
    )


def _save_pictures(bench: Bench, ticket: Ticket, path: Path) -> None:
    def write(document: Document, progress: Progress) -> Document | None:
        is_its_source = path.exists()
        write_pictures(document.own_samples(), path, progress)
        return document.once_saved(progress) if is_its_source else None

    bench.trainer.submit(jobs.revise(write, ticket.any_run, saved(bench, path)))


def savers(bench: Bench) -> list[Saver]:
    """A drawing belongs to no run. For the rest, the trainer checks the ticket."""
    problem, (sheet, is_drawing), ticket = bench.snapshot.problem, bench.drawing, bench.ticket
    found, inputs = [], problem.paths
    for format in FORMATS.values() if bench.snapshot.has_data else ():
        with suppress(InputError):
            format.check(problem)

            def save(path: Path, format: Format = format) -> None:
                bench.trainer.submit(
                    jobs.on_run(
                        lambda run, progress: format.write(run, path, progress),
                        ticket,
                        saved(bench, path),
                    )
                )

            found.append(Saver(format.file_name, format.title, format.suffixes, inputs, save))
    if problem.dataset.shape and bench.snapshot.has_data:
        title = "The samples with your changes, as a folder of ASCII files"
        own = [] if problem.source.experiment else inputs
        save_pictures = partial(_save_pictures, bench, ticket)
        found.insert(1, Saver("pictures", title, (), own, save_pictures, is_folder=True))
    if problem.dataset.shape and sheet.any():

        def save_drawing(path: Path) -> None:
            bench.trainer.submit(
                jobs.aside(lambda: write_text(path, sheet_text(sheet)), saved(bench, path))
            )

        drawing = Saver("drawing.txt", "The drawing, as ASCII art", (".txt",), inputs, save_drawing)
        found.insert(0 if is_drawing else len(found), drawing)
    return found


def ask_to_save(bench: Bench) -> None:
    if found := savers(bench):
        ask_what_for(bench.app, found)
    else:
        bench.app.notify("There is nothing to save.")
