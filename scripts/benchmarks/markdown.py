"""Rows as a Markdown table, and its place in a page."""

import re


def table(rows):
    return table_of(list(rows[0]), [row.values() for row in rows])


def table_of(header, rows):
    lines = [header, ["---"] * len(header), *(map(_cell, row) for row in rows)]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def print_columns(columns):
    """Prints figures side by side, from each column's title and its figures by name."""
    names = next(iter(columns.values()))
    print(table([{"": name} | {title: each[name] for title, each in columns.items()} for name in names]))


def out_of(outcomes):
    return f"{sum(outcomes)} of {len(outcomes)}"


def with_table(page, part, text):
    """Returns the page with a table between the part's two comments, or at its end if it has none."""
    opening, closing = f"<!-- {part} -->\n", f"<!-- end of {part} -->\n"
    place = re.compile(f"{opening}.*{closing}", re.DOTALL)
    page = page if place.search(page) else f"{page}\n{opening}{closing}"
    return place.sub(lambda _: f"{opening}\n{text}\n{closing}", page)


def _cell(value):
    if isinstance(value, float):
        return f"{value:.{2 if abs(value) < 10 else 1}f}"
    return "" if value is None else str(value)
