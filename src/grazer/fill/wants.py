"""From a table's rows to what has to be fetched for them."""

from collections import Counter
from collections.abc import Sequence

import pyarrow as pa

from grazer.crawl.errand.wanted import Wanted, WantedRow
from grazer.fill.plan import Wishes
from grazer.link.names import turned
from grazer.values.copies import is_address


def wanted_by(
    seeds: pa.Table, key: str, columns: Sequence[str], wishes: Wishes, *, from_links: bool
) -> Wanted:
    """`seeds` is of `schemas.SEEDS`. A column without a gap is no example, unless rows are added."""
    rows = seeds.to_pylist()
    cells = [{fact["attribute"]: fact["value"] for fact in row["facts"]} for row in rows]
    given = Counter(column for each in cells for column in each)
    gaps = [column for column in columns if wishes.new_entities or given[column] < len(rows)]
    filled = {column for column in gaps or columns if wishes.matches.get(column, True)}
    addresses = Counter(column for each in cells for column, cell in each.items() if is_address(cell))
    link = addresses.most_common(1)[0][0] if from_links and addresses else None
    return Wanted(
        [
            WantedRow(
                []
                if is_address(row["name"])
                else list(dict.fromkeys([row["name"], turned(row["name"]), *row["aliases"]])),
                [cell for column, cell in own.items() if column in filled],
                [cell for column, cell in own.items() if column not in filled],
                next(filter(is_address, [row["name"], own.get(link, "")]), ""),
            )
            for row, own in zip(rows, cells, strict=True)
        ],
        [key, *columns],
        new_rows=wishes.new_entities,
        new_columns=bool(wishes.new_columns or filled - given.keys()),
    )
