"""A command's `--help` gives examples, the most used flags, and then the rest under headings."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from typing import Any

import click

from ...data.schema import ReadOptions

_FIRST_COLUMN = 24
_HEADINGS = {
    "The rule": "textbook learner bias tie outputs margin multiclass decay",
    "Kernels and hidden layers": "kernel degree gamma hidden activation optimiser",
    "The training": "rate schedule epochs max-updates seed order stop keep init start-bias batch",
    "The inputs": "features extra scale",
    "The data": "validation fold train-size classes positive test data",
    "Generated data": "inputs bits samples dimensions noise generated warped traced art",
    "Reading a file": " ".join(each.name.replace("_", "-") for each in fields(ReadOptions)),
    "Saving": "save history predictions trace report python csv figure view",
    "Output": "json help",
}


def command(
    name: str, examples: Sequence[str], most_used: str = ""
) -> Callable[[Callable[..., None]], click.Command]:
    """Make a function a command. `most_used` names the flags that its help lists first."""
    return click.command(name, _Command, examples=examples, most_used=most_used.split())


class _Command(click.Command):
    def __init__(self, examples: Sequence[str], most_used: Sequence[str], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.examples, self.most_used = examples, most_used

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Examples" if len(self.examples) > 1 else "Example"):
            for example in self.examples:
                formatter.write(f"  {example}\n")
        rows = {
            max(flag.opts, key=len).removeprefix("--"): row
            for flag in self.get_params(ctx)
            if (row := isinstance(flag, click.Option) and flag.get_help_record(ctx))
        }
        most_used = [rows.pop(name) for name in self.most_used]
        shared = {
            heading: [rows.pop(name) for name in names.split() if name in rows]
            for heading, names in _HEADINGS.items()
        }
        own = list(rows.values())  # no heading names these, so they are the command's own
        write_sections(formatter, {"Most used options": most_used, "Options": own, **shared})

    def get_help_option(self, ctx: click.Context) -> click.Option | None:
        if option := super().get_help_option(ctx):
            option.callback = _page_help
        return option


def _page_help(ctx: click.Context, _: click.Parameter, is_wanted: bool) -> None:
    """Without a pager, a terminal would show only the end of so long a page."""
    if is_wanted and not ctx.resilient_parsing:
        click.echo_via_pager(ctx.get_help())
        ctx.exit()


def write_sections(
    formatter: click.HelpFormatter, sections: Mapping[str, Sequence[tuple[str, str]]]
) -> None:
    """Write two columns, with the second starting at the same place under every heading."""
    widest = max(len(term) for rows in sections.values() for term, _ in rows)
    width = min(widest, _FIRST_COLUMN)
    for heading, rows in sections.items():
        if rows:
            with formatter.section(heading):
                formatter.write_dl([(term.ljust(width), text) for term, text in rows], width)
