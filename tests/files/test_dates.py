"""Dates and periods in each style that is taken, in files and in dataframes."""

import datetime

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyreadstat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import aurocs
from aurocs import InputError
from aurocs._inputs.dates import Conventions, Unreadable, read_dates
from aurocs._inputs.sources import Field

# In the codes of pandas's Period.strftime, where %q is the quarter.
DAY_STYLES = [
    *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d", "%Y-%b-%d", "%d.%m.%Y", "%d.%m.%y", "%d/%m/%Y", "%d-%m-%Y"),
    *("%m/%d/%Y", "%m-%d-%Y", "%m/%d/%y", "%d/%m/%y", "%y-%m-%d", "%d-%b-%Y", "%d-%b-%y", "%d%b%Y", "%d%b%y"),
    *("%d %B %Y", "%B %d, %Y", "%b %d %Y", "%Y-%m-%dT%H:%M:%S+05:30", "%d%b%Y:%H:%M:%S", "%m/%d/%Y %I:%M %p"),
]
MONTH_STYLES = ["%Y-%m", "%Y/%m", "%YM%m", "%m/%Y", "%m-%Y", "%b-%y", "%b %Y", "%B %Y", "%b%Y", "%b%y", "%Y-%b"]
QUARTER_STYLES = ["%YQ%q", "%Y-Q%q", "%Y Q%q", "Q%q %Y", "Q%q-%y", "%qQ%y", "%q Q %Y"]
STYLES = {
    **dict.fromkeys(DAY_STYLES, "%Y-%m-%d"),
    **dict.fromkeys([*MONTH_STYLES, "%Y%m", "%m.%Y"], "%Y-%m"),
    **dict.fromkeys(QUARTER_STYLES, "%Y-Q%q"),
    "%Y": "%Y",
}
ORDERS = {"%d": "day-first", "%m": "month-first", "%y": "year-first"}
DAYS = pd.to_datetime(["2023-11-30", "2024-02-14", "2024-04-01", "2024-12-25"])
MONTHS = ["2023-11", "2024-02", "2024-04", "2024-12"]
QUARTERS = ["2023-Q4", "2024-Q1", "2024-Q2", "2024-Q4"]

columns_of_days = st.lists(st.dates(datetime.date(1970, 1, 1), datetime.date(2039, 12, 31)), min_size=1, max_size=8)


def written(days, style):
    return [pd.Period(day, "D").strftime(style) for day in days]


def frame_of(values):
    """The latest first, and each with as many positives as its place in time, from 1."""
    rows = [(y, y + 0.5, value) for place, value in enumerate(values, 1) for y in [0, *[1] * place]]
    return pd.DataFrame(rows[::-1], columns=["y", "p", "t"])


def groups(data, **options):
    found = aurocs.roc_by_group("y", "p", by="t", data=data, **options)
    assert [found[key].positives for key in found] == sorted(found[key].positives for key in found)
    return list(found)


@pytest.fixture
def csv_of(tmp_path):
    def csv_of(values, **options):
        frame_of(values).to_csv(tmp_path / "data", index=False)
        return aurocs.read(tmp_path / "data", **options)

    return csv_of


@pytest.mark.parametrize("style", [style for style in STYLES if ":" not in style])
@given(days=columns_of_days, case=st.sampled_from([str, str.upper, str.lower]))
def test_a_date_reads_back_as_itself_or_is_refused(style, days, case):
    texts = [case(text) for text in written(days, style)]
    try:
        read = read_dates(list(dict.fromkeys(texts)), Conventions((), has_digits=True))
    except Unreadable:
        assert (style[:2] in ("%d", "%m", "%y") and style[2] in "-/" and "%b" not in style) or style == "%b-%y"
        assume = ["2000s" if style == "%b-%y" else ORDERS[style[:2]]]
        read = read_dates(list(dict.fromkeys(texts)), Conventions(assume, has_digits=True))
    assert [read[text].name for text in texts] == written(days, STYLES[style])


@settings(max_examples=60)
@given(days=columns_of_days, style=st.sampled_from([style for style in STYLES if "%y" not in style]))
def test_a_files_dates_read_back_as_themselves(tmp_path, days, style):
    pd.DataFrame({"y": 1, "t": written(days, style)}).to_csv(tmp_path / "data", index=False)
    field = Field("t", "date")
    assume = [ORDERS[style[:2]]] if style[:2] in ORDERS else []
    column = aurocs.read(tmp_path / "data", assume=assume).fetch([field]).columns[field]
    assert [column.levels[code] for code in column.values] == written(days, STYLES[style])


@given(texts=st.lists(st.text("0123456789-/. QqHWmar'", max_size=10), min_size=1, max_size=3, unique=True))
def test_any_text_is_a_date_or_is_refused(texts):
    try:
        read = read_dates(texts, Conventions((), 1900, has_digits=True))
    except Unreadable:
        return
    assert all(read_dates([span.name], Conventions(has_digits=True)) == {span.name: span} for span in read.values())


@pytest.mark.parametrize(
    "style", ["%d.%m.%Y", "%m/%d/%y %I:%M %p", "%d-%b-%y", *MONTH_STYLES[3:8], *QUARTER_STYLES[::3]]
)
def test_periods_are_in_calendar_order_with_or_without_period(csv_of, style):
    texts = written(DAYS, style)
    frame = frame_of(texts)
    for data in (csv_of(texts), frame, frame.astype({"t": "category"}), pl.from_pandas(frame)):
        assert groups(data) == texts
        assert groups(data, period="quarter") == QUARTERS


@pytest.mark.parametrize(
    "texts",
    [
        ["Feb", "April", "Dec"],
        ["Dez 23", "Mrz 24", "Mai 24"],
        ["déc.-23", "févr.-24", "août-24"],
        ["2024-W9", "2024-W10"],
        ["H2 2023", "H1 2024"],
        ["2024m2", "2024m10"],
        ["1/13/2024 9:00 AM", "1/13/2024 1:00 PM"],
        ["01/02/2024", "01/03/2024"],  # in either reading
        ["set 12", "set 45", "set 80"],
        ["1.10.12", "1.2.45"],
        ["Mar-24", "unknown"],
    ],
)
def test_the_order_of_other_names(csv_of, texts):
    assert groups(csv_of(texts)) == groups(frame_of(texts)) == texts


def test_an_ordered_category_keeps_its_own_order():
    texts = ["Mar-24", "Jan-24"]
    assert groups(frame_of(texts).astype({"t": pd.CategoricalDtype(texts, ordered=True)})) == texts


def test_monitoring_follows_the_calendar(csv_of):
    texts = written(DAYS, "%b-%y")
    assert aurocs.credit.monitor("y", "p", by="t", data=csv_of(texts), baseline=frame_of([0, 1]))["t"].tolist() == texts


@pytest.mark.parametrize(
    ("texts", "name", "months"),
    [
        (["04/03/2024", "03/04/2024"], "day-first", ["2024-03", "2024-04"]),
        (["03/04/2024", "04/03/2024"], "month-first", ["2024-03", "2024-04"]),
        (["24-03-31", "25-01-15"], "year-first", ["2024-03", "2025-01"]),
        (["31/03/24", "15/01/25"], "day-first", ["2024-03", "2025-01"]),
        (["Mar-45", "Apr-75"], "1900s", ["1945-03", "1975-04"]),
        (["15-Mar-55", "15-Mar-70"], "2000s", ["2055-03", "2070-03"]),
    ],
)
def test_two_readings_are_refused_until_one_is_named(csv_of, texts, name, months):
    for options in ({}, {"period": "month"}):
        if options or name != "2000s":
            with pytest.raises(InputError, match=f'is ambiguous.*assume="{name}" if it is'):
                groups(csv_of(texts), **options)
            with pytest.raises(InputError, match=r"is ambiguous.*Convert the column to dates"):
                groups(frame_of(texts), **options)
    assert groups(csv_of(texts, assume=name)) == texts
    assert groups(csv_of(texts, assume=name), period="month") == months


def test_month_ends_settle_a_short_year(csv_of):
    assert groups(csv_of(["30/11/23", "31/12/23", "31/01/24"]), period="month") == ["2023-11", "2023-12", "2024-01"]


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (["2024Q1", "2024Q2"], "'2024-?Q.' does not lie within one month"),
        (["Mar-01", "Mar-15", "Mar-29"], "a day with no year"),
        (["13/01/2024", "01/13/2024"], "is not a date like the others"),
        (["2024-03-01", "2024-02-30"], "is not a date"),
        (["03/24", "04/24"], "is not a date"),
        (["2024-03-01", "2024-04-01", "13/01/2024"], "may have swapped"),
        ([45292, 45323], "serial"),
    ],
)
def test_what_cannot_be_put_into_months(csv_of, texts, message):
    for data in (csv_of(texts), frame_of(texts)):
        with pytest.raises(InputError, match=message):
            groups(data, period="month")


def test_a_dataframes_own_types():
    for values in (DAYS, DAYS.date, DAYS.to_period("M"), DAYS.tz_localize("Asia/Tokyo"), DAYS.year * 100 + DAYS.month):
        assert groups(frame_of(values), period="month") == MONTHS
    assert groups(frame_of(DAYS.to_period("Q-MAR")), period="quarter") == QUARTERS
    months = np.array(MONTHS * 2, "datetime64[M]")
    assert list(aurocs.roc_by_group([0] * 4 + [1] * 4, range(8), by=months, period="month")) == MONTHS
    gaps = frame_of([*written(DAYS, "%b-%y"), None])
    assert groups(gaps, period="month", missing="omit") == MONTHS


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ("t>=2024-Q2", ["Apr-24", "Dec-24"]),
        ("t<=2024Q1", ["Nov-23", "Feb-24"]),
        ("t>Feb-24", ["Apr-24", "Dec-24"]),
        ("t!=2024-Q1", ["Nov-23", "Apr-24", "Dec-24"]),
        ("t=2024-02", ["Feb-24"]),
    ],
)
def test_where_takes_periods(csv_of, where, kept):
    assert groups(csv_of(written(DAYS, "%b-%y"), where=where)) == kept


def test_two_spellings_of_a_day_are_one_day(csv_of):
    texts = ["2023-11-30", "30/11/2023", "2024-01-31"]
    found = aurocs.roc_by_group("y", "p", by="t", data=csv_of(texts))
    assert {key: found[key].positives for key in found} == {"2023-11-30": 3, "2024-01-31": 3}
    assert aurocs.roc("y", "p", data=csv_of(texts, where="t=2023-11-30")).positives == 3


def test_a_missing_code_is_no_date(csv_of):
    data = csv_of(["2024-01-31 10:00:00", "1900-01-01 00:00:00", "NA"], missing_values="1900-01-01 00:00:00")
    assert groups(data, period="year", missing="omit") == [2024]


def test_a_date_beyond_all_others_is_a_date(csv_of):
    assert groups(csv_of(["0001-01-01", "2024-01-31", "9999-12-31"]), period="year") == [1, 2024, 9999]


@pytest.mark.parametrize(("epoch", "origin"), [(None, "1899-12-30"), (datetime.datetime(1904, 1, 1), "1904-01-01")])
def test_a_workbooks_serials_count_from_its_own_origin(tmp_path, epoch, origin):
    book = openpyxl.Workbook()
    book.epoch = epoch or book.epoch
    for row in [["y", "p", "t"], *frame_of((DAYS - pd.Timestamp(origin)).days + 0.75).to_numpy().tolist()]:
        book.active.append(row)
    book.save(tmp_path / "data.xlsx")
    assert groups(aurocs.read(tmp_path / "data.xlsx"), period="month") == MONTHS
    assert len(groups(aurocs.read(tmp_path / "data.xlsx", where="t>=2024-04-01 18:00"))) == 2
    assert len(groups(aurocs.read(tmp_path / "data.xlsx", where="t>2024-04-01 18:00"))) == 1


def test_serials_in_text_are_named_as_such(csv_of):
    assert groups(csv_of([45291, 45292], assume="excel-serials"), period="month") == ["2023-12", "2024-01"]


SINCE_1960 = (DAYS - pd.Timestamp("1960-01-01")).days.to_numpy()
SPSS_SECONDS = (SINCE_1960 + (datetime.date(1960, 1, 1) - datetime.date(1582, 10, 14)).days) * 86400
ISO_DAYS = written(DAYS, "%Y-%m-%d")
NOON = written(DAYS, "%Y-%m-%d 12:00:00")


@pytest.mark.parametrize(
    ("write", "display", "numbers", "names"),
    [
        (pyreadstat.write_dta, "%tdCCYY-NN-DD", SINCE_1960, ISO_DAYS),
        (pyreadstat.write_dta, "%d", SINCE_1960, ISO_DAYS),
        (pyreadstat.write_dta, "%tc", (SINCE_1960 + 0.5) * 86400e3, NOON),
        (
            pyreadstat.write_dta,
            "%tw",
            [3323, 3334, 3341, 3379],
            ["2023-11-26", "2024-02-12", "2024-04-01", "2024-12-23"],
        ),
        (pyreadstat.write_dta, "%tmMon_CCYY", [766, 769, 771, 779], MONTHS),
        (pyreadstat.write_dta, "%tq", [255, 256, 257, 259], QUARTERS),
        (pyreadstat.write_sav, "EDATE10", SPSS_SECONDS, ISO_DAYS),
        (pyreadstat.write_sav, "DATETIME20", SPSS_SECONDS + 43200, NOON),
        (pyreadstat.write_sav, "MOYR8", SPSS_SECONDS, MONTHS),
        (pyreadstat.write_sav, "QYR8", SPSS_SECONDS, QUARTERS),
        (pyreadstat.write_xport, "DATE9.", SINCE_1960, ISO_DAYS),
        (pyreadstat.write_xport, "E8601DA10.", SINCE_1960, ISO_DAYS),
        (pyreadstat.write_xport, "MONYY7.", SINCE_1960, MONTHS),
        (pyreadstat.write_xport, "YYQ6.", SINCE_1960, QUARTERS),
        (pyreadstat.write_xport, "DATETIME20.", (SINCE_1960 + 0.5) * 86400, NOON),
        (pyreadstat.write_xport, "DTMONYY7.", SINCE_1960 * 86400, MONTHS),
    ],
)
def test_the_formats_of_statistics_packages(tmp_path, write, display, numbers, names):
    write(frame_of(np.array(numbers, float)), tmp_path / "data", variable_format={"t": display})
    assert groups(aurocs.read(tmp_path / "data")) == names
    assert groups(aurocs.read(tmp_path / "data"), period="quarter") == QUARTERS
    assert groups(aurocs.read(tmp_path / "data", where="t>=2024-04-01")) == names[2:]


def test_periods_before_1960_and_numbers_beyond_all_dates(tmp_path):
    pyreadstat.write_dta(frame_of([-1.0, 0, 129]), tmp_path / "data", variable_format={"t": "%th"})
    assert groups(aurocs.read(tmp_path / "data")) == ["1959-H2", "1960-H1", "2024-H2"]
    pyreadstat.write_xport(frame_of([1.0, 2e12]), tmp_path / "data", variable_format={"t": "DATE9."})
    with pytest.raises(InputError, match="is not a date"):
        groups(aurocs.read(tmp_path / "data"), period="year")


def test_a_nan_among_months_in_an_array_is_a_missing_value():
    rows = {"labels": [0, 1, 0, 1, 1], "scores": [1, 2, 4, 3, 5], "period": "quarter"}
    months = np.array([202401, 202401, 202405, 202405, np.nan])
    groups = aurocs.roc_by_group(**rows, by=months, missing="omit")
    assert {key: curve.auc for key, curve in groups.items()} == {"2024-Q1": 1, "2024-Q2": 0}
    with pytest.raises(InputError, match="by is missing in 1 of 5 rows"):
        aurocs.roc_by_group(**rows, by=months)
