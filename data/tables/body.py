"""What an ordinary row of a table looks like, by which the others are told from it."""

from collections import Counter
from dataclasses import dataclass

from . import cells


def filled(row: list[str]) -> int:
    return len(row) - row.count("")


def extent(row: list[str]) -> int:
    """A row's length without its empty end."""
    return next((end for end in range(len(row), 0, -1) if row[end - 1].strip()), 0)


@dataclass(frozen=True)
class Body:
    width: int
    length: int  # the width without an empty end
    usual_filled: int
    numeric: list[int]  # positions of the columns that hold mostly numbers
    example: list[str]

    @staticmethod
    def of(rows: list[list[str]]) -> "Body":
        # A title or a footer can outnumber the rows of a tiny table, but not its cells.
        weights = Counter[int]()
        for row in rows:
            weights[len(row)] += min(filled(row), 3)
        width = max(reversed(weights), key=weights.__getitem__)
        usual = [row for row in rows if len(row) == width]
        middle = usual[len(usual) // 2 :][:12]
        return Body(
            width,
            length=max(map(extent, middle)),
            usual_filled=sorted(map(filled, middle))[len(middle) // 2],
            numeric=[at for at in range(width) if _mostly_numbers([row[at] for row in middle])],
            example=middle[-1],
        )

    def is_full(self, row: list[str]) -> bool:
        return len(row) >= self.length - 1 and 2 * filled(row) > self.usual_filled

    def numbers_and_words(self, row: list[str]) -> tuple[int, int]:
        """How many of each it has, where numbers belong."""
        found = [row[at] for at in self.numeric if at < len(row)]
        return sum(cells.number(cell) is not None for cell in found), sum(map(cells.is_word, found))


def _mostly_numbers(column: list[str]) -> bool:
    numbers = sum(cells.number(cell) is not None for cell in column)
    return numbers > 0 and (
        2 * numbers >= len(column) or numbers >= sum(map(cells.is_word, column))
    )
