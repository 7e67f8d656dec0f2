"""An instructor's own dated reviews, as spreadsheets save them. Every review here is made up."""

import csv
import io
import unicodedata
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foldlab.data.dated import read_reviews
from foldlab.errors import FoldlabError

HEADER = ["Review", "Date", "Label", "Film"]
ROWS = [
    ["A warm, funny café comedy", "2003-03-25", "positive", "Zoë's Return"],
    ['Dull; "far" too\nlong', "2003-11-02", "negative", "Zoë's Return"],
    ["Don't bother with Pike's film", "2016-07-30", "negative", "The Long Field"],
]
EXPECTED = [
    ("warm funny café comedy", date(2003, 3, 25), 1, 0),
    ("dull far too long", date(2003, 11, 2), 0, 0),
    ("don't bother with pike film", date(2016, 7, 30), 0, 1),
]


def sheet(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def with_column(column, values):
    changed = zip(ROWS, values, strict=True)
    return sheet([HEADER, *([*row[:column], new, *row[column + 1 :]] for row, new in changed)])


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("own") / "reviews.csv"

    def read_content(content, **options):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        got = read_reviews(path, **options)
        return list(zip(got.texts, got.dates.tolist(), got.labels, got.films, strict=True))

    return read_content


FORMS = {
    "clean": sheet(),
    "tabs": sheet(delimiter="\t"),
    "semicolons": sheet(delimiter=";", quoting=csv.QUOTE_ALL),
    "byte-order mark": sheet().encode("utf-8-sig"),
    "Windows-1252": sheet().replace("'", "’").encode("cp1252"),
    "UTF-16": sheet(delimiter="\t").encode("utf-16"),
    "decomposed accents": sheet(
        [HEADER, [unicodedata.normalize("NFD", c) for c in ROWS[0]], *ROWS[1:]]
    ),
    "capitals": sheet().upper(),
    "title and empty rows": sheet([["Our reviews"], [], HEADER, ROWS[0], [""] * 4, *ROWS[1:], []]),
    "columns reversed": sheet([row[::-1] for row in (HEADER, *ROWS)]),
    "a rating without a text": sheet([HEADER, *ROWS, ["", "", "neutral", ""]]),
    "films spelled loosely": with_column(3, ["Zoë's Return", " zoë’s  return", "Another"]),
    "day first": with_column(1, ["25/03/2003", "02/11/2003", "30/07/2016"]),
    "month first": with_column(1, ["3/25/03", "11/2/03", "7/30/16"]),
    "dots and times": with_column(1, ["25.03.2003 14:05", "2.11.2003 9:00", "30.07.2016 0:00"]),
    "dates in words": with_column(1, ["March 25, 2003", "2-Nov-03", "Sat 30th July 2016"]),
    "timestamps": with_column(1, ["2003-03-25T23:30:00-08:00", "20031102", "2016/07/30"]),
    "labels as numbers": with_column(2, ["1,0", "0", "−1"]),
    "labels as truths": with_column(2, ["TRUE", "False", "no"]),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_reads_as_the_clean_file(read, form):
    assert read(FORMS[form]) == EXPECTED


def test_columns_and_labels_can_be_named(read):
    content = with_column(2, ["5", "1", "2.0"]).replace(",".join(HEADER), "Body,When,Stars,Item")
    columns = {"text": "body", "date": "WHEN", "label": "Stars", "film": "Item"}
    assert read(content, **columns, positive=[4, 5], negative=["1", "2"]) == EXPECTED


def test_a_named_label_overrides_its_usual_meaning(read):
    assert read(with_column(2, ["0", "1", "1"]), positive=0, negative=1) == EXPECTED


def test_without_films_each_review_is_its_own(read):
    assert [row[3] for row in read(sheet(), film="")] == [0, 1, 2]
    assert [row[3] for row in read(with_column(3, ["", "", "One"]))] == [0, 1, 2]


def test_a_year_alone_is_a_date(read):
    assert [row[1].year for row in read(with_column(1, [2003, 2003, 2016]))] == [2003, 2003, 2016]


AMBIGUOUS = with_column(1, ["01/01/2003", "01/02/2003", "03/04/2016"])


@pytest.mark.parametrize(("order", "day"), [("dmy", date(2003, 2, 1)), ("mdy", date(2003, 1, 2))])
def test_the_order_settles_an_ambiguous_date(read, order, day):
    assert read(AMBIGUOUS, date_order=order)[1][1] == day


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (AMBIGUOUS, {}, "row 3: .*could be 02 January 2003 or 01 February 2003.*--date-order"),
        (AMBIGUOUS, {"date_order": "dym"}, "dmy, mdy or ymd, not 'dym'"),
        (FORMS["day first"], {"date_order": "mdy"}, "row 2: .*does not fit the order mdy"),
        (with_column(1, ["25/03/2003", "03/25/2003", "2016"]), {}, "row 3: .*does not fit.*row 2"),
        (with_column(1, ["2003", "37705", "2016"]), {}, "row 3: .*day number"),
        (with_column(1, ["2003", "2003", ""]), {}, "row 4: the date is empty"),
        (with_column(1, ["25 March", "2003", "2016"]), {}, "row 2: .*not a date with a year"),
        (with_column(1, ["2003-02-30", "2003", "2016"]), {}, "row 2: .*not a date"),
        (with_column(2, ["pos", "meh", "neg"]), {}, "row 3: the label 'meh' is neither"),
        (with_column(2, ["pos", "", "neg"]), {}, "row 3: the label is empty"),
        (with_column(2, ["1", "5", "4"]), {}, "row 3: the label '5' .*--positive"),
        (sheet(), {"positive": "ok", "negative": "OK"}, "both positive and negative"),
        (sheet(), {"film": "Product"}, "no column headed 'Product'.*'Review', 'Date'"),
        (sheet([HEADER]), {}, "no review with a word"),
    ],
)
def test_a_problem_is_named_with_its_row(read, content, options, message):
    with pytest.raises(FoldlabError, match=message):
        read(content, **options)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.lists(st.dates(date(1995, 1, 1), date(2030, 12, 31)), min_size=3, max_size=3),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%y", "%y-%m-%d", "%d.%m.%y", "%d %b %Y", "%Y-%m-%d"]),
)
def test_a_date_is_read_rightly_or_refused_as_ambiguous(read, days, spelling):
    try:
        got = read(with_column(1, [day.strftime(spelling) for day in days]))
    except FoldlabError as error:
        assert "could be" in str(error)
    else:
        assert [row[1] for row in got] == days
