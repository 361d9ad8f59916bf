"""The headings under which `--help` lists a command's flags."""

from dataclasses import fields

import click

from ...data.schema import ReadOptions

_FIRST_COLUMN = 26
# Flags that are named nowhere here are the command's own, and come first.
_OWN = "Options"
_SECTIONS = {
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


class SectionedCommand(click.Command):
    @classmethod
    def of(cls, command: click.Command) -> "SectionedCommand":
        return cls(
            command.name,
            context_settings=dict(command.context_settings),
            callback=command.callback,
            params=command.params,
            help=command.help,
            short_help=command.short_help,
            epilog=command.epilog,
        )

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        title_of = {name: title for title, names in _SECTIONS.items() for name in names.split()}
        rows: dict[str, list[tuple[str, str]]] = {title: [] for title in (_OWN, *_SECTIONS)}
        for flag in self.get_params(ctx):
            if isinstance(flag, click.Option) and (row := flag.get_help_record(ctx)):
                name = max(flag.opts, key=len).removeprefix("--")
                rows[title_of.get(name, _OWN)].append(row)
        write_sections(formatter, rows)


def write_sections(formatter: click.HelpFormatter, rows: dict[str, list[tuple[str, str]]]) -> None:
    """The second column starts at the same place under every heading."""
    widest = max(len(term) for section in rows.values() for term, _ in section)
    width = min(widest, _FIRST_COLUMN)
    for title, section in rows.items():
        if section:
            with formatter.section(title):
                formatter.write_dl([(term.ljust(width), text) for term, text in section], width)
