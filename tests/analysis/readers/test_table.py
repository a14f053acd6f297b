from datetime import time
from math import isnan, nan

import pytest
from openpyxl import Workbook

from edge_coach.analysis.readers.lines import MAX_LINE_CHARS
from edge_coach.analysis.readers.table import Table
from edge_coach.errors import CoachError
from edge_coach.terms import Side


def rows_of(tmp_path, content):
    path = tmp_path / "table.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(Table(path, ["time_s", "side"]))


@pytest.mark.parametrize(
    "content",
    [
        "time_s,side\n1.5,left\n",
        "\ufefftime_s,side\r\n1.5,left\r\n",
        "time_s,side\r1.5,left",
        "sep=;\ntime_s;side\n1,5;left\n",
        "side\ttime_s\nleft\t1.5\n",
        'Time (s), "Side"\n"1,5", LEFT \n',
        "Visit one, Monday\n\ntime_s,side,,\n,,,\n1.5,left,,\n\ntime_s,side,,\n# the end\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content):
    (row,) = rows_of(tmp_path, content)
    assert (row.number("time_s"), row.choice("side", Side)) == (1.5, Side.LEFT)


@pytest.mark.parametrize("cell", ["", "NaN", "NA", "#N/A"])
def test_a_missing_number_is_unknown_not_zero(tmp_path, cell):
    (row,) = rows_of(tmp_path, f"time_s,side\n{cell},left\n")
    assert isnan(row.number("time_s"))
    assert isnan(row.number("absent"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the file is empty"),
        ("time_s,arm\n1,left\n", "no column side"),
        ("time_s,side,Side\n1,left,right\n", "two columns are named side"),
        ("title\ntime_s,side\n1,5,left\n", "line 3: it has 3 cells under 2 headings"),
        ('time_s,side\n"1,234",left\n', "line 2: .* could mean thousands"),
        ("time_s,side\nsoon,left\n", "line 2: time_s is 'soon'"),
        ("time_s,side\ninf,left\n", "line 2: time_s is 'inf'"),
        ("time_s,side\n1,both\n", "line 2: side is 'both'. Write one of left, right"),
        (bytes(range(256)), "is not text"),
        pytest.param("x" * 200_000, "a line has over", id="endless line"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, content, message):
    with pytest.raises(CoachError, match=message):
        for row in rows_of(tmp_path, content):
            row.number("time_s")
            row.choice("side", Side)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["Füße", "Hélène", "O\u2019Neil", "Søren µ°", "É"])
def test_accents_survive_each_of_excels_encodings(tmp_path, encoding, name):
    (row,) = rows_of(tmp_path, f'"time_s";side;name\r\n1;left;{name}\r\n'.encode(encoding))
    assert row.text("name") == name


@pytest.mark.parametrize("name", ["Иванов", "山田", "Wałęsa", "é§¶±÷é", "🙂"])
def test_utf8_is_never_taken_for_another_encoding(tmp_path, name):
    (row,) = rows_of(tmp_path, f"time_s,side,name\n1,left,{name}\n")
    assert row.text("name") == name


@pytest.mark.parametrize(
    ("cell", "seconds"),
    [("1:05", 65), ("01:00:02,5", 3602.5), ("1500", 1.5), ("1970-01-02 00:00:01.5", 86401.5)],
)
def test_a_time_is_a_clock_reading_or_a_number_of_its_unit(tmp_path, cell, seconds):
    (row,) = rows_of(tmp_path, f"time_s;side\n{cell};left\n")
    assert row.seconds("time_s", 0.001) == seconds


def test_a_repeated_heading_matters_only_if_it_is_read(tmp_path):
    (row,) = rows_of(tmp_path, "time_s,side,note,note\n1,left,a,b\n")
    assert row.number("time_s") == 1


@pytest.mark.parametrize("ending", ["", "\n", "\r\n"])
def test_a_line_may_be_exactly_as_long_as_the_limit(tmp_path, ending):
    assert len(rows_of(tmp_path, "time_s,side\n" + "1,left".ljust(MAX_LINE_CHARS) + ending)) == 1
    with pytest.raises(CoachError, match="a line has over"):
        rows_of(tmp_path, "time_s,side\n" + "1,left".ljust(MAX_LINE_CHARS + 1) + ending)


def test_the_search_for_a_header_ends_after_a_few_of_the_longest_lines(tmp_path):
    wide = ("1," * MAX_LINE_CHARS)[: MAX_LINE_CHARS - 1] + "\n"
    assert len(rows_of(tmp_path, wide * 3 + "time_s,side\n1,left\n")) == 1
    with pytest.raises(CoachError, match="no column side, time_s"):
        rows_of(tmp_path, wide * 4 + "time_s,side\n1,left\n")


def test_a_block_ends_at_the_next_tables_title(tmp_path):
    path = tmp_path / "blocks.csv"
    path.write_text("Forces\nt,x\n1,2\n\n2,3\n\nMarkers\nt,x,y\n7,8,9\n")
    assert [row.number("x") for row in Table(path, ["t"]).block()] == [2, 3]
    later = Table(path, ["t"], after_line=6)
    assert (later.above, [row.line for row in later]) == ([["Markers"]], [9])


def workbook(path, **sheets):
    book = Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book, path / "table.xlsx"


def test_a_workbooks_table_is_found_on_any_sheet_and_its_times_read_as_shown(tmp_path):
    rows = [["Title"], [], [None, "Time\n(s)", "Side"], [None, 1.5, "left"], [None, time(1, 30)]]
    book, path = workbook(tmp_path, notes=[["Read me"]], data=[*rows, [None, time(0, 1, 30)]])
    book["data"]["B5"].number_format = "h:mm"
    book.save(path)
    read = [(row.line, row.seconds("time_s"), row.text("side")) for row in Table(path, ["time_s", "side"])]
    assert read == [(4, 1.5, "left"), (5, 90, ""), (6, 90, "")]


def test_two_sheets_with_a_table_need_one_to_be_named(tmp_path):
    book, path = workbook(tmp_path, May=[["time_s"], [1]], June=[["time_s"], [2]])
    book.save(path)
    with pytest.raises(CoachError, match=r"'May' and 'June'.*--sheet"):
        Table(path, ["time_s"])
    assert [row.number("time_s") for row in Table(path, ["time_s"], sheet="june")] == [2]


@pytest.mark.parametrize(("name", "message"), [("a.xlsx", "not an Excel"), ("a.xls", "are not read")])
def test_a_workbook_that_cannot_be_read_is_named_as_one(tmp_path, name, message):
    (tmp_path / name).write_text("time_s\n1\n")
    with pytest.raises(CoachError, match=message):
        Table(tmp_path / name, ["time_s"])


def test_a_table_without_a_header_keeps_its_first_row(tmp_path):
    path = tmp_path / "bare.txt"
    path.write_text("Title\n1;2\n1;2\n3,5;\n")
    table = Table(path, ["b"], naming=lambda rows: ["a", "b"][: len(rows[-1])], headless=True)
    numbers = [number for row in table for number in row.numbers(["a", "b"])]
    assert numbers == pytest.approx([1, 2, 1, 2, 3.5, nan], nan_ok=True)


@pytest.mark.parametrize("cell", ["1,234.5", "1.234,5", "1\xa0234,5", "1'234.5"])
def test_thousands_are_read_where_they_cannot_be_decimals(tmp_path, cell):
    (row,) = rows_of(tmp_path, f"time_s;side\n{cell};left\n")
    assert row.number("time_s") == 1234.5


@pytest.mark.parametrize(
    ("other", "cell", "value"),
    [
        ("1.572,35", "1.520", 1520),
        ("1,572.35", "1,520", 1520),
        ("0,5", "1,520", 1.52),
        ("0.5", "1.520", 1.52),
        ("01.02.2024", "1.520", 1.52),
        ("7", "1,520", 1.52),
        ("0,5", "1.520", None),
        ("0.5", "1,520", None),
    ],
)
def test_the_other_numbers_say_whether_a_mark_means_thousands(tmp_path, other, cell, value):
    (path := tmp_path / "table.csv").write_text(f"a;b\n{cell};1\n2;{other}\n")
    row = next(iter(Table(path, ["a", "b"])))
    if value:
        assert row.numbers(["a", "b"]) == [value, 1]
    else:
        with pytest.raises(CoachError, match=f"line 2: the .* in a {cell} could mean thousands"):
            row.numbers(["a", "b"])
