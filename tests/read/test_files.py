import csv
import datetime
import gzip
import io
import json
import subprocess
import sys
import zipfile
from decimal import Decimal
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fsee import _core
from fsee._read.cells import label
from fsee._read.files import ReadOptions, Wanted, open_file, unpack

CLEAN = "size,city,y\n1.5,Oslo,1\n-2.25,São Paulo,0\n3,Oslo,1\n"
SEMICOLONS = CLEAN.replace(",", ";")
EXPECTED = {"size": [1.5, -2.25, 3], "city": ["Oslo", "São Paulo", "Oslo"], "y": [1, 0, 1]}
MANY = "x,y\n" + "".join(f"{i}.5,a\n" for i in range(30))


def values(cells):
    found = [
        None if n != n else cells.value(v)
        for n, v in zip(cells.numbers, cells.values.tolist(), strict=True)
    ]
    return (
        found if cells.content not in ("date", "time") else [label(v, cells.content) for v in found]
    )


@pytest.fixture
def read(tmp_path):
    """Writes a file, and reads it whole."""

    def call(content, name="table.csv", **options):
        path = tmp_path / name
        if isinstance(content, pa.Table):
            pq.write_table(content, path)
        elif callable(content):
            content(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        with open_file(path, ReadOptions(**options)) as file:
            return {name: values(c) for name, c in file.read(map(Wanted, file.names)).items()}

    return call


FORMS = {
    "clean": CLEAN,
    "semicolons": SEMICOLONS,
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "runs of spaces": 'size  city y\n1.5 Oslo\t1\n-2.25 "São Paulo" 0 \n  3 Oslo 1\n',
    "quotes": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "spaces and quotes": CLEAN.replace("Oslo", '  "Oslo" '),
    "bom": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "no last line end": CLEAN.strip(),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n"),
    "padded blank rows": CLEAN.replace("\n", "\n,,\n"),
    "trailing columns": CLEAN.replace("\n", ",,\n"),
    "trailing cells in one row": CLEAN.replace("0\n", "0,,\n"),
    "spaces": CLEAN.replace(",", " , "),
    "title": "Report\n\n" + CLEAN,
    "title with a comma": "Report, May\n" + CLEAN,
    "title of two lines": '"Report\nfor May"\n' + CLEAN,
    "padded title": "Report;;\nMade;2024;\n;;\n" + SEMICOLONS,
    "separator hint": "sep=;\n" + SEMICOLONS,
    "footer": CLEAN + "\nSource: a survey, 2024\n",
    "padded footer": SEMICOLONS + "End of report;;\n",
    "totals": CLEAN + "Total,,2\n",
    "repeated header": CLEAN.replace("3,", "size,city,y\n3,"),
    "decimal commas": SEMICOLONS.replace(".", ","),
    "quoted decimal commas": CLEAN.replace("1.5", '"1,5"').replace("-2.25", '"-2,25"'),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_as_the_clean_file(read, form):
    assert read(FORMS[form]) == EXPECTED


def test_gzip_parquet_and_other_encodings(read):
    assert read(gzip.compress(CLEAN.encode()), "table.tsv.gz") == EXPECTED
    assert read(pa.table(EXPECTED), "table.parquet") == EXPECTED
    for encoding in ("cp1252", "utf-16"):
        assert read(CLEAN.encode(encoding), encoding=encoding) == EXPECTED


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        (["1", "", "NA", " ? ", "NaN"], {}, [1, None, None, None, None]),
        (["a", "NA", "None"], {}, ["a", None, "None"]),
        (["NA", "SE", ""], {"missing": ("",)}, ["NA", "SE", None]),
        (["-999", "2"], {"missing": ("-999",)}, [None, 2]),
        (["TRUE", "false"], {}, [True, False]),
        (["1.234,5", "1.234"], {}, [1234.5, 1234]),
        (["1,234.5", "1,234"], {}, [1234.5, 1234]),
        (["1,234", "2"], {"decimal": ","}, [1.234, 2]),
        (["1.234", "2"], {"decimal": ","}, [1234, 2]),
        (["$1 200", "\u22123", "5%", "1E3"], {}, [1200, -3, 5, 1000]),
        (["(4.5)", "4.5-"], {}, [-4.5, -4.5]),
        (["3", "3-"], {}, ["3", "3-"]),
        (["e\u0301", "\u00e9"], {}, ["\u00e9", "\u00e9"]),
        (["1_12", "11_2"], {}, ["1_12", "11_2"]),
        (["9007199254740993", "9007199254740992"], {}, ["9007199254740993", "9007199254740992"]),
        (["2", "5more"], {}, ["2", "5more"]),
        (['"a;\n""b"""', "c"], {}, ['a;\n"b"', "c"]),
        (["2024-02-01", "2024-02-01T03:00+02:00"], {}, ["2024-02-01", "2024-02-01T01:00"]),
        (["01/02/2024", "13/02/2024"], {}, ["2024-02-01", "2024-02-13"]),
        (["9:05", "12:30 AM", "23:59:59.5"], {}, ["09:05:00", "00:30:00", "23:59:59.500000"]),
        (["25:00:00", "1 days 00:00:01"], {}, [90_000, 86_401]),
        (["PT3600S", "P1DT0H0M1.5S"], {}, [3600, 86_401.5]),
        (["2024Q2", "2023-Q4"], {}, ["2024-04-01", "2023-10-01"]),
        (["007", "12"], {}, [7, 12]),
        (["2024-03", "2023-12"], {}, ["2024-03-01", "2023-12-01"]),
        (["Mar 2024", "Dec 2023"], {}, ["2024-03-01", "2023-12-01"]),
        (["254", "255", "", "256"], {}, [254, 255, None, 256]),
        (["", "1", "0.5"], {}, [None, 1, 0.5]),
        (["01/02/2024"], {"date_format": "%m/%d/%Y"}, ["2024-01-02"]),
    ],
)
def test_cells(read, cells, options, expected):
    assert read("k;x\n" + "".join(f"1;{cell}\n" for cell in cells), **options)["x"] == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.encode("cp1252"), "not utf-8 text; give its --encoding"),
        (CLEAN.encode("utf-16"), "--encoding"),
        ("a,b\n1,2\n".encode("utf-16-le"), "--encoding"),
        ("", "no rows"),
        ("1.5,a,1\n0.5,b,0\n2.5,a,0\n", "Line 1 looks like a row of data.*--no-header"),
        ("1 3:0.5 7:1\n-1 2:1\n", "libsvm"),
        pytest.param("a,b\n1," + "x" * 2**20 + "x\n2,y\n", "Line 2 has a cell past", id="cell"),
        pytest.param("a,b\n" + "1," * 2**25 + "1" * 2**22, "Line 2 is past the limit", id="line"),
        ("a,b\n", "no rows"),
        ("a,b,a\n1,2,3\n", "repeats the column name 'a'"),
        ("a,b,c\n1,2,3\n4,5\n6,7,8\n", "Line 3 has 2 cells"),
        ("a,b,c\n1,2,3\n6,7,8\n4,5", "Line 4 has 2 cells"),
        (MANY + "1,b,,c\n", "Line 32 has 4 cells"),
        ('a,b\n1,2\n3,"x\n5,6\n', "Line 3 opens a quote"),
        ("a,b;c\n1,2;3\n", "comma or semicolon; give --separator"),
        ("a;b\n1,234;x\n", "'1,234' could be 1234 or 1.234; give --decimal"),
        ("a;b\n1.234;x\n", "--decimal"),
        ("a,b\n01/02/2024,x\n", "day or the month first; give --date-format"),
        ("a,b\n1,x\n-inf,y\n", "'a' holds an infinity in row 2"),
        (MANY + "n.d.,a\n", "'x' holds numbers, but row 31 has 'n.d.'.*--missing"),
    ],
)
def test_faults_are_named(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_cut_files(read):
    with pytest.raises(ValueError, match="cut short"):
        read(gzip.compress(MANY.encode())[:-12], "table.csv.gz")
    with pytest.raises(ValueError, match="Cannot read"):
        read(b"PAR1 and no more", "table.parquet")


def test_flags_settle_the_layout(read):
    assert read("a,b,c\n" + CLEAN + "9,all,9\n", skip=1, skip_footer=1) == EXPECTED
    assert read("a,b;c\n1,2;3\n", separator="comma") == {"a": [1], "b;c": ["2;3"]}
    assert read("a,b\nx y,1\nx z,\n", skip_footer=0)["b"] == [1, None]


def test_odd_names_stay_names(read):
    table = read(',"a""); --",A,a\n0,1,2,3\n')
    assert table == {"column 1": [0], 'a"); --': [1], "A": [2], "a": [3]}


def test_a_path_is_one_file(read):
    read(pa.table({"other": [1]}), "t1.parquet")
    for name in ("t*.parquet", "t[1].parquet", "it's.parquet"):
        assert read(pa.table(EXPECTED), name) == EXPECTED


def test_parquet_keeps_types_and_names(read):
    table = {
        "a": [1, None],
        "A": [True, None],
        "code": ["007", "8"],
        "day": [datetime.date(2024, 2, 1)] * 2,
        "real": pa.array([0.1, None], pa.float32()),
    }
    assert read(pa.table(table), "t.parquet") == table | {
        "day": ["2024-02-01"] * 2,
        "real": [0.1, None],
    }


def test_lists_and_records_become_columns(read):
    table = pa.table({"b": [{"c": [1, 2]}, None], "d": [[[1], [2]], [[3], [4]]]})
    parts = {"b.c[0]": [1, None], "b.c[1]": [2, None], "d[0,0]": [1, 3], "d[1,0]": [2, 4]}
    assert read(table, "t.parquet") == parts
    with pytest.raises(ValueError, match="'b' holds lists of unequal lengths; give --ignore"):
        read(pa.table({"b": [[1], [1, 2]]}), "t.parquet")


@pytest.mark.parametrize("ending", ["gz", "bz2", "xz", "zip"])
def test_compressed_files(read, ending, monkeypatch):
    frame = pd.DataFrame(EXPECTED)
    assert read(partial(frame.to_csv, index=False), f"t.csv.{ending}") == EXPECTED
    as_lines = partial(frame.to_json, orient="records", lines=True)
    assert read(as_lines, f"t.jsonl.{ending}") == EXPECTED
    monkeypatch.setattr(unpack, "MAX_UNPACKED", 10)
    with pytest.raises(ValueError, match="past the limit of 10 bytes"):
        read(frame.to_csv, f"t.csv.{ending}")


def test_other_formats(read):
    frame = pd.DataFrame(EXPECTED)
    assert read(frame.to_feather, "t.feather") == EXPECTED
    assert read(pa.compress(CLEAN.encode(), "zstd", asbytes=True), "t.csv.zst") == EXPECTED
    head = "% A\n@relation r\n@attribute size real\n@attribute city string\n@attribute y integer\n"
    rows = "@data\n1.5,Oslo,1\n% B\n-2.25,'São Paulo',0\n{0 3, 1 Oslo, 2 1}\n"
    assert read(head + rows, "t.arff") == EXPECTED
    dated = '@relation r\n@attribute at date "yyyy-MM-dd"\n@attribute b {NA,x}\n@data\n'
    assert read(dated + "2024-02-01,NA\n2024-02-02,?\n", "t.arff") == {
        "at": ["2024-02-01", "2024-02-02"],
        "b": ["NA", None],
    }
    for name in ("t.rds", "t.svm.gz"):
        with pytest.raises(ValueError, match="that fsee does not support"):
            read(gzip.compress(b"1"), name)


def test_a_folder_of_parts(read):
    def write(folder):
        for part in range(11):
            (folder / "site=a").mkdir(parents=True, exist_ok=True)
            columns = {"x": [part]} | ({"late": [0.5]} if part else {})
            pq.write_table(pa.table(columns), folder / "site=a" / f"part.{part}.parquet")
        (folder / "_SUCCESS").touch()

    expected = {"x": list(range(11)), "late": [None] + [0.5] * 10, "site": ["a"] * 11}
    assert read(write, "parts") == expected


def test_workbooks(read):
    typed = {"code": ["007", "7", "7"], "area": ["NA", "EU", "EU"], "gap": [1, "NA", 2]}
    frame = pd.DataFrame(EXPECTED | typed).assign(day=pd.Timestamp("2024-02-01"))

    def write(path):
        with pd.ExcelWriter(path) as book:
            pd.DataFrame().to_excel(book, sheet_name="Cover")
            frame.to_excel(book, sheet_name="Data", index=False, startrow=2)
            book.sheets["Data"]["A1"] = "A title"
            frame[["y", "city"]].to_excel(book, sheet_name="Short", index=False)

    expected = EXPECTED | typed | {"gap": [1, None, 2], "day": ["2024-02-01"] * 3}
    assert read(write, "t.xlsx") == expected
    for sheet in ("short", "3"):
        assert list(read(write, "t.xlsx", sheet=sheet)) == ["y", "city"]
    with pytest.raises(ValueError, match="no sheet 'x'; it has 'Cover', 'Data' and 'Short'"):
        read(write, "t.xlsx", sheet="x")


def test_files_without_a_header_or_without_a_heading_for_row_names(read):
    body = CLEAN.partition("\n")[2]
    numbered = dict(zip(["column 1", "column 2", "column 3"], EXPECTED.values(), strict=True))
    assert read("Report\n" + body, no_header=True) == numbered
    assert read(",,1\n" + body, no_header=True)["column 3"] == [1, 1, 0, 1]
    assert read('"a" "b"\n"x" "u" "v"\n"y" "u" "v"\n"z" "u" "v"\n')["a"] == ["u"] * 3
    assert list(read("0,1,2\n5,3,1\n2,2,2\n")) == ["0", "1", "2"]


def test_typed_files_keep_their_meaning(read):
    sizes = pd.Categorical(["small", "large"], ["small", "medium", "large"], ordered=True)
    frame = pd.DataFrame(
        {
            "area": ["NA", None],
            "size": sizes,
            "code": pd.array([10**18 + 1, None], "Int64"),
            "price": [Decimal("1.50"), None],
            "wait": pd.to_timedelta([1500, None], "ms").as_unit("ms"),
            "at": pd.to_datetime(["2024-02-01T03:00+02:00"] * 2).as_unit("ns"),
            "clock": [datetime.time(9, 5)] * 2,
        }
    )
    for write, name in ((frame.to_parquet, "t.parquet"), (frame.to_feather, "t.feather")):
        assert read(write, name) == {
            "area": ["NA", None],
            "size": ["small", "large"],
            "code": ["1000000000000000001", None],
            "price": [1.5, None],
            "wait": [1.5, None],
            "at": ["2024-02-01T01:00"] * 2,
            "clock": ["09:05:00"] * 2,
        }
        assert read(write, name, missing=("NA",))["area"] == [None, None]


def test_a_word_far_below_the_first_rows_makes_its_column_text(read):
    table = read("x,y\n" + "1,0.5\n2,1.5\n" * 20_000 + "many,2\n")
    assert (table["x"][-2:], table["y"][-2:]) == (["2", "many"], [1.5, 2])


@given(st.lists(st.lists(st.text('ab,"\n 1.'), min_size=3, max_size=3), min_size=1, max_size=5))
def test_the_splitter_agrees_with_the_csv_module(rows):
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
    splitter, found = _core.Splitter(np.frombuffer(text.getvalue().encode(), np.uint8), ",", 0), []
    while splitter.next():
        found.append(splitter.cells)
    assert found == [[cell.strip() for cell in row] for row in rows]


@given(st.lists(st.floats(-1e15, 1e15) | st.integers(-300, 300), min_size=1, max_size=5))
def test_numbers_are_parsed_exactly(read, numbers):
    assert read("x,y\n" + "".join(f"{number!r},a\n" for number in numbers))["x"] == numbers


def test_wide_and_long_files(read):
    for shape in ((5, 1200), (60_000, 3)):
        X = np.random.default_rng(0).integers(9, size=shape)
        lines = [[f"c{i}" for i in range(shape[1])], *X.astype(str).tolist()]
        table = read("\n".join(map(",".join, lines)) + "\nEnd of report\n")
        assert np.array_equal(np.array(list(table.values())).T, X)


def test_no_frame_library_is_needed(tmp_path):
    (tmp_path / "t.csv").write_text(CLEAN, encoding="utf-8")
    pq.write_table(pa.table(EXPECTED), tmp_path / "t.parquet")
    script = """
import pathlib, sys
class Absent:
    def find_spec(self, name, *_):
        if name in ("pandas", "polars"):
            raise ModuleNotFoundError(name)
sys.meta_path.insert(0, Absent())
from fsee._read.files import ReadOptions, Wanted, open_file
for name in ("t.csv", "t.parquet"):
    with open_file(pathlib.Path(name), ReadOptions()) as file:
        cells = file.read(map(Wanted, file.names)).values()
        assert [column.content for column in cells] == ["number", "text", "number"]
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)


def test_more_that_libraries_write(read):
    frame = pd.DataFrame(EXPECTED)
    assert read(partial(frame.to_parquet, compression="gzip"), "t.parquet.gzip") == EXPECTED
    assert read(pl.DataFrame(EXPECTED).write_ipc_stream, "t.arrow") == EXPECTED
    assert read("# a b\n1 2\n3 1\n") == {"a": [1, 3], "b": [2, 1]}
    for name, write in (
        ("polars", partial(pl.DataFrame(EXPECTED).write_parquet, partition_by="y")),
        ("pandas", partial(frame.to_parquet, partition_cols=["y"])),
    ):
        assert read(write, name) == frame.sort_values("y").to_dict("list")
    quarters = pd.DataFrame({"q": pd.period_range("2024-03", periods=2, freq="Q")})
    assert read(quarters.to_parquet, "t.parquet") == {"q": ["2024-01-01", "2024-04-01"]}
    for orient in ("columns", "records"):
        with pytest.raises(ValueError, match="write JSON Lines"):
            read(partial(frame.to_json, orient=orient), "t.json")


def test_merged_cells_of_a_table_that_starts_further_right(read):
    frame = pd.DataFrame(EXPECTED).sort_values("city")
    write = partial(frame.set_index(["city", "size"]).to_excel, startcol=2)
    assert read(write, "t.xlsx") == frame.to_dict("list")


def test_an_opendocument_sheet_which_has_no_merged_ranges(read):
    rows = "".join(
        "<table:table-row>"
        + "".join(
            f'<table:table-cell office:value-type="string"><text:p>{cell}</text:p>'
            "</table:table-cell>"
            for cell in line.split(",")
        )
        + "</table:table-row>"
        for line in CLEAN.splitlines()
    )

    def write(path):
        with zipfile.ZipFile(path, "w") as book:
            book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
            book.writestr("content.xml", f'<table:table table:name="a">{rows}</table:table>')

    assert read(write, "t.ods") == EXPECTED


def test_a_heading_with_a_leading_zero_makes_no_codes(read):
    months = {"01": [1.5, 2.5], "02": ["03", "3"], "y": ["a", "b"]}
    assert read(partial(pd.DataFrame(months).to_excel, index=False), "t.xlsx") == months


def test_an_integer_of_arff_may_have_a_fraction(read):
    assert read("@relation r\n@attribute n INTEGER\n@data\n1.5\n2\n", "t.arff") == {"n": [1.5, 2]}


def test_json_lines_as_python_writes_them(read):
    columns = {"x": [np.nan, 1e30], "note": ['": NaN', "NaN"], "code": [2**63 + 1, 2**63 + 2]}
    rows = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
    expected = columns | {"x": [None, 1e30], "code": list(map(str, columns["code"]))}
    assert read("\n".join(map(json.dumps, rows)), "t.jsonl") == expected


def test_decimal_commas_as_text_in_a_workbook(read):
    frame = pd.DataFrame({"text": ["1.044,58", "2,5"], "typed": [1.234, 2.345], "y": ["a", "b"]})
    expected = frame.assign(text=[1044.58, 2.5]).to_dict("list")
    assert read(partial(frame.to_excel, index=False), "t.xlsx") == expected


def test_real_numbers_as_typed_text_get_a_remark(tmp_path):
    columns = {"price": [f"{i}.5" for i in range(30)], "code": [f"{i:05}" for i in range(30)]}
    pq.write_table(pa.table(columns), path := tmp_path / "t.parquet")
    with open_file(path, ReadOptions()) as file:
        assert {cells.content for cells in file.read(map(Wanted, columns)).values()} == {"text"}
    assert [remark.partition(",")[0] for remark in file.remarks] == ["Column 'price' stays text"]


def test_a_stray_cell_at_the_end_of_a_sheet_is_refused(read):
    def write(path):
        with pd.ExcelWriter(path) as book:
            pd.DataFrame(EXPECTED).to_excel(book)
            book.sheets["Sheet1"]["XFD1048576"] = "x"

    with pytest.raises(ValueError, match="as a workbook"):
        read(write, "t.xlsx")


def test_cells_with_doubled_quotes_among_many_rows(read):
    columns = {"x": list(range(50)), "t": [f'{i}" pipe' if i % 7 else "none" for i in range(50)]}
    assert read(pd.DataFrame(columns).to_csv(index=False)) == columns


@pytest.mark.parametrize("mark", ".,")
def test_short_decimals_are_rounded_as_python_rounds_them(read, mark):
    rng = np.random.default_rng(0)
    sizes = rng.normal(size=2000) * 10.0 ** rng.integers(13, size=2000)
    texts = [f"{size:+.{i % 15}f}" for i, size in enumerate(sizes)] + [".5", "5.", "-.25"]
    content = "x;y\n" + "".join(f"{text.replace('.', mark)};a\n" for text in texts)
    assert read(content, decimal=mark)["x"] == list(map(float, texts))
