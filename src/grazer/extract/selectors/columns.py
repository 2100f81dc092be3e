"""The cells of a table that stand under a header, with the table's spans laid out."""

from weakref import WeakKeyDictionary

from grazer.extract.selectors.axes import SelectorRun
from grazer.extract.tree import Tree

# Cells beyond this column have no header, which bounds the cost of absurd spans.
MAX_COLUMNS = 200

Grid = dict[int, list[int | None]]
"""By row, the cell that covers each column. One that spans several stands in each."""

_GRIDS: WeakKeyDictionary[Tree, dict[int, Grid]] = WeakKeyDictionary()


def under_header(header: str, scope: SelectorRun, record: int) -> list[int]:
    """For a row of a table, its cell in that column. For a record that holds the table, all of them.

    For a header cell, as in a comparison, the cell under it in the row that starts with `header`.
    """
    tree = scope.tree
    if tree.tag(record) == "th" and (place := place_in_grid(tree, record)):
        rows = [tree.parent(cell) for cell in tree.saying(header) if cell > record]
        return _covering(place[0], [row for row in rows if row in place[0]][:1], place[1])
    row = next((node for node in tree.lineage(record) if tree.tag(node) == "tr"), None)
    for cell in reversed(heads := [node for node in tree.saying(header) if tree.tag(node) in ("th", "td")]):
        if row is not None and cell < row and (place := place_in_grid(tree, cell)) and row in place[0]:
            if sum(tree.parent(other) == tree.parent(cell) and other < cell for other in heads):
                continue  # Of two headers that are alike, the first counts.
            return _covering(place[0], [row], place[1])
    for cell in heads:
        if (
            tree.parent(cell) != row
            and _is_inside(scope, cell, record)
            and (place := place_in_grid(tree, cell))
        ):
            below = _covering(place[0], [each for each in place[0] if each > cell], place[1])
            return [each for each in below if each != cell]
    return []


def place_in_grid(tree: Tree, cell: int) -> tuple[Grid, int] | None:
    """The grid of the cell's table, and the cell's first column in it."""
    table = next((node for node in tree.lineage(cell) if tree.tag(node) == "table"), None)
    if table is None:
        return None
    grids = _GRIDS.setdefault(tree, {})
    grid = grids.get(table) or grids.setdefault(table, _grid(tree, table))
    cells = grid.get(tree.parent(cell), [])
    return (grid, cells.index(cell)) if cell in cells else None


def _is_inside(scope: SelectorRun, node: int, record: int) -> bool:
    order = scope.tree.order
    return order(record) <= order(node) and (scope.limit is None or order(node) < order(scope.limit))


def _covering(grid: Grid, rows: list[int], column: int) -> list[int]:
    cells = (grid[row][column] for row in rows if column < len(grid[row]))
    return list(dict.fromkeys(cell for cell in cells if cell is not None))


def _grid(tree: Tree, table: int) -> Grid:
    grid: Grid = {}
    for group in tree.elements_in(table):
        rows = [row for row in tree.elements_in(group) if tree.tag(row) == "tr"]
        grid |= {row: [] for row in rows}
        for number, row in enumerate(rows):
            column = 0
            for cell in (each for each in tree.elements_in(row) if tree.tag(each) in ("td", "th")):
                while column < len(grid[row]) and grid[row][column] is not None:
                    column += 1
                stop = min(column + tree.nodes[cell].colspan, MAX_COLUMNS)
                for covered in rows[number : number + tree.nodes[cell].rowspan] if column < stop else ():
                    grid[covered] += [None] * (stop - len(grid[covered]))
                    grid[covered][column:stop] = [cell] * (stop - column)
    return grid
