import datetime
import gzip
import subprocess
import sys

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from fsee._read.cells import label
from fsee._read.files import ReadOptions, delimited, open_file

CLEAN = "size,city,y\n1.5,Oslo,1\n-2.25,São Paulo,0\n3,Oslo,1\n"
SEMICOLONS = CLEAN.replace(",", ";")
EXPECTED = {"size": [1.5, -2.25, 3], "city": ["Oslo", "São Paulo", "Oslo"], "y": [1, 0, 1]}
MANY = "x,y\n" + "".join(f"{i}.5,a\n" for i in range(30))


def values(cells):
    found = [None if n != n else cells.value(n) for n in cells.numbers.tolist()]
    return [label(v, "date") for v in found] if cells.content == "date" else found


@pytest.fixture(params=["duckdb", "csv"])
def read(request, tmp_path, monkeypatch):
    """Reads a file whole, once with each of the two splitters."""
    if request.param == "csv":
        monkeypatch.setattr(delimited, "_load", lambda *_: 0)

    def call(content, name="table.csv", **options):
        path = tmp_path / name
        if isinstance(content, pa.Table):
            pq.write_table(content, path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        with open_file(path, ReadOptions(**options)) as file:
            return {name: values(file.read(name)) for name in file.names}

    return call


FORMS = {
    "clean": CLEAN,
    "semicolons": SEMICOLONS,
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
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
    with pytest.raises(ValueError, match="'b' holds lists or records; give --ignore"):
        read(pa.table({"b": [{"c": [1]}], "d": [1]}), "t.parquet")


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
        if name in ("pandas", "polars", "pyarrow"):
            raise ModuleNotFoundError(name)
sys.meta_path.insert(0, Absent())
from fsee._read.files import ReadOptions, open_file
for name in ("t.csv", "t.parquet"):
    with open_file(pathlib.Path(name), ReadOptions()) as file:
        assert [file.read(c).content for c in file.names] == ["number", "text", "number"]
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
