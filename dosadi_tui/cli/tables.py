"""Plain aligned tables for standard output."""

from collections.abc import Sequence

from sim.core.text import printable


def print_table(rows: Sequence[Sequence[str]], align: str) -> None:
    """Print rows in aligned columns. `align` has a `<` or a `>` for each column."""
    from rich.cells import cell_len

    cells = [[printable(cell, 300) for cell in row] for row in rows]
    widths = [max(cell_len(row[column]) for row in cells) for column in range(len(align))]
    for row in cells:
        padded = (
            cell + gap if side == "<" else gap + cell
            for cell, width, side in zip(row, widths, align, strict=True)
            for gap in [" " * (width - cell_len(cell))]
        )
        print("  ".join(padded).rstrip())
