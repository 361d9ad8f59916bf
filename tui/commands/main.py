"""The program starts here: it finds the command, and turns bad input into one message."""

from importlib import import_module
from pathlib import Path
from typing import Any

import click

from ...data.errors import InputError
from ...engine.experiments import EXPERIMENTS
from ...engine.spec import SettingError
from ..text.wording import NO_MEMORY
from .help import write_sections
from .options import complete_source

# Each command is the `main` of the file with its name, which is imported only when it is needed.
_TASKS = {
    "Watch it learn": ("open", "train", "steps"),
    "Use a trained model": ("classify", "evaluate", "weights"),
    "Test an idea": ("separable", "compare", "check"),
    "Prepare data": ("inspect", "features"),
}
_COMMANDS = [name for names in _TASKS.values() for name in names]


def _command(name: str) -> click.Command:
    return import_module(f".{name}", __package__).main


class _BadUsage(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    """Whatever does not start with a command's name is for the app."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        first = args[0] if args else "eight"
        is_ours = first in _COMMANDS or first in ("-h", "--help", "--version")
        if ctx.resilient_parsing:
            return super().parse_args(ctx, args if is_ours or not args else ["open", *args])
        if not (is_ours or first in EXPERIMENTS or first.startswith("-") or Path(first).exists()):
            from difflib import get_close_matches

            for guess in get_close_matches(first.lower(), _COMMANDS, 1, cutoff=0.75):
                raise _BadUsage(f"There is no command or file {first!r}. Did you mean {guess}?")
        return super().parse_args(ctx, args if is_ours else ["open", *args])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except SettingError as error:
            raise _BadUsage(str(error)) from error
        except InputError as error:
            raise click.ClickException(str(error)) from error
        except MemoryError as error:
            raise click.ClickException(NO_MEMORY) from error
        except EOFError as error:  # Click would take it for ctrl+d, and say only "Aborted!"
            raise click.ClickException(f"A file or a pipe ended too soon: {error}") from error
        except KeyboardInterrupt:
            ctx.exit(130)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[Any]:
        commands = super().shell_complete(ctx, incomplete)
        sources = complete_source(ctx, None, incomplete)
        return [*commands, *(each for each in sources if each.type != "file" or not commands)]

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _command(cmd_name) if cmd_name in _COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        rows = {
            task: [(name, _command(name).get_short_help_str(limit=100)) for name in names]
            for task, names in _TASKS.items()
        }
        write_sections(formatter, rows)


@click.group(
    cls=_Commands,
    subcommand_metavar="[SOURCE | COMMAND] ...",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=f"""Experiments: {", ".join(EXPERIMENTS)}

\b
Examples:
  perceptron-tui                          open the app on the 8-detector
  perceptron-tui my.csv                   open it on your own data
  perceptron-tui train sum --seed 3       train, and print each epoch
  perceptron-tui classify drawing.txt     read an ASCII digit
  perceptron-tui separable parity         prove that one layer cannot learn it""",
)
@click.version_option(package_name="perceptron-tui", prog_name="perceptron-tui")
def cli() -> None:
    """See how a perceptron learns. SOURCE is an experiment's name or a path."""
