import pytest

from foldlab.data.tables import read_table
from foldlab.errors import FoldlabError

CLEAN = 'id,name\n101,"Müller, Zoë"\n102,Ng\n'
SAVED = {
    "clean": CLEAN.encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac line ends": CLEAN.replace("\n", "\r").encode(),
    "unicode text": "id\tname\r\n101\tMüller, Zoë\r\n102\tNg\r\n".encode("utf-16"),
    "semicolons": "id;name\n101;Müller, Zoë\n102;Ng\n".encode(),
    "sep line": "sep=:\nid:name\n101:Müller, Zoë\n102:Ng\n".encode(),
    "heading case": CLEAN.replace("id,name", "I_D ,NAME").encode(),
    "padding": 'id , name\n 101, "Müller, Zoë"\n"102",Ng '.encode(),
    "title rows": ("Name,\nClass list,autumn,draft\n\n" + CLEAN).encode(),
    "empty rows": (CLEAN.replace("\n102", "\n,\n\n102") + ",\n").encode(),
    "empty columns": ',id,name,\n,101,"Müller, Zoë",\n,102,Ng,,\n'.encode(),
    "header repeated": CLEAN.replace("\n102", "\nid,name\n102").encode(),
}


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "sheet.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, ["id", "name"], **options)

    return read


@pytest.mark.parametrize("form", SAVED)
def test_every_form_reads_alike_and_is_written_back_unchanged(read, form):
    table = read(SAVED[form])
    pairs = [(row[table.column("id")], row[table.column("name")]) for row in table.rows]
    assert pairs == [("101", "Müller, Zoë"), ("102", "Ng")]
    assert table.to_bytes() == SAVED[form]


def test_assigning_a_cell_changes_only_that_cell(read):
    table = read("Marks\n\nid;name;mark\n101;A\n;;\n102;B;7\n")
    table.rows[0][table.column("mark")] = "2,5"
    assert table.to_bytes() == b"Marks\n\nid;name;mark\n101;A;2,5\n;;\n102;B;7\n"


def test_rows_are_numbered_as_in_a_spreadsheet(read):
    table = read('Title\nid,name\n1,"two\nlines"\n\n2,B\n')
    assert [row.number for row in table.rows] == [3, 5]


def test_a_named_encoding(read):
    assert read("id,name\n1,Иван\n".encode("cp1251"), encoding="cp1251").rows[0][1] == "Иван"


def test_one_column(read):
    assert [row[0] for row in read("id\n1\n2\n").rows] == ["1", "2"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("\n,,\n", "is empty"),
        (b"PK\x03\x04\x14\0\0\0", "save it as CSV"),
        ("id,name\n1,Doe, Jane\n", "row 2: there are 3 cells"),
        ('id,name\n1,A\n2,"B\n3,C\n', "row 3: a quotation mark"),
        ("id,ID\n1,2\n", "2 columns are headed 'id'"),
        ("Kennung;Vorname\n1;A\n", "no column headed 'id'.*'Kennung', 'Vorname'"),
        ("x" * 1_000_001, "limit of 1 MB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_refused_with_its_cause(read, content, message):
    with pytest.raises(FoldlabError, match=message):
        read(content, max_megabytes=1).column("id")
