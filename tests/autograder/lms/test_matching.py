import csv
import io
import random

import pytest

from autograder.errors import FormatError
from autograder.lms.matching import match_rows
from autograder.lms.sheets import read_sheet
from autograder.lms.submitter import Submitter
from tests.autograder.lms.builders import MOODLE_DIRECTORY, get_submitters, split_moodle_export, split_zip

CANVAS_SHEET = 'Student,ID,Lab (7)\nPoints Possible,,10\n"Kot, Ala",11,\n"Żółć, Ola",12,\n"Lis, Ewa",13,{}\n'
CANVAS_COLUMNS = ("ID", "Lab (7)")


@pytest.fixture
def match(tmp_path):
    """Return the submitter ids of the rows to fill in, and the reasons of the withheld rows, by row id."""

    def match_text(text, submitters, *columns, group_set=None):
        (tmp_path / "sheet.csv").write_text(text, encoding="utf-8")
        groups_path = tmp_path / "groups.csv" if group_set else None
        if groups_path:
            groups_path.write_text(group_set, encoding="utf-8")
        matches = match_rows(read_sheet(tmp_path / "sheet.csv", *columns), submitters, groups_path)
        return (
            {
                item.row.student_id: item.submitter_id
                for item in matches
                if item.submitter_id and not item.withhold_reason
            },
            {item.row.student_id: item.withhold_reason for item in matches if item.withhold_reason},
        )

    return match_text


def read_export(name):
    return (MOODLE_DIRECTORY / f"{name}.csv").read_text(encoding="utf-8-sig")


@pytest.fixture(params=["current", "0.1.0"])
def load_submitters(request):
    def load(name):
        submitters = get_submitters(split_moodle_export(name))
        return (
            submitters
            if request.param == "current"
            else [Submitter(item.id, item.name) for item in submitters]
        )

    return load


@pytest.mark.parametrize("sheet_name", ["individual", "individual-email-only"])
def test_match_rows_withholds_moodle_draft(match, load_submitters, sheet_name):
    filled, withheld = match(read_export(sheet_name), load_submitters("individual"))
    assert filled == {id: id for id in ("19", "20", "21", "23", "25", "26", "27")}
    assert withheld == {"24": "a draft that was never submitted"}


def test_match_rows_matches_blind_export(match, load_submitters):
    assert match(read_export("blind"), load_submitters("blind")) == ({id: id for id in "12356789"}, {})


def test_match_rows_gives_each_member_the_groups_submitter(match, load_submitters):
    # The participant ids of group B's member and of a student without a group equal the groups' ids.
    text = (
        read_export("groups")
        .replace("Participant 11", "Participant 1")
        .replace("Participant 10", "Participant 2")
    )
    assert match(text, load_submitters("groups")) == ({"15": "1", "13": "1", "1": "2", "12": "2"}, {})


@pytest.mark.parametrize(
    "text",
    [
        "Identifier,Grade\nParticipant 1,\nParticipant 2,\n",
        "Identifier,Full name,Grade\nParticipant 1,Participant 1,\nParticipant 2,Anna Nowak,\n",
        "Identifier,Full name,Grade\n1,Participant 1 (Anna Nowak),\n2,,\n",
        read_export("blind"),
    ],
)
def test_match_rows_never_takes_group_id_for_participant_id(match, load_submitters, text):
    filled, withheld = match(text, load_submitters("groups"))
    assert (filled, withheld.keys()) == ({}, {"1", "2"})


def test_match_rows_matches_member_copies_of_moodle_4_0(match):
    names = ["A-1-Ala Kot_1", "A-1-Participant_2", "B-Ewa Lis_3"]
    submitters = get_submitters(split_zip([f"{name}_assignsubmission_file_/a.ipynb" for name in names]))
    text = (
        "Identifier,Full name,Group,Grade\n"
        "Participant 1,Ala Kot,A-1,\nParticipant 2,,A-1,\nParticipant 3,Jan Żak,C,\n"
    )
    filled, withheld = match(text, submitters)
    assert (filled, withheld.keys()) == ({"1": "1", "2": "2"}, {"3"})


def test_match_rows_matches_default_group_and_cleaned_group_names(match):
    paths = ["Domyślna grupa_assignsubmission_file/a.ipynb", "Olas team 1_2_assignsubmission_file/a.ipynb"]
    text = "Identifier,Group,Grade\nParticipant 1,Ola's team_1,\nParticipant 2,Default group,\n"
    assert match(text, get_submitters(split_zip(paths))) == ({"1": "2", "2": "0"}, {})


@pytest.mark.parametrize(
    ("groups", "submitters", "expected_reason"),
    [
        (("A 1", "A_1"), [Submitter("7", "A 1", "moodle")], "does not distinguish"),
        (("A", "A"), [Submitter("7", "A", "moodle"), Submitter("8", "A", "moodle")], "several submissions"),
        (("A", "B"), [Submitter("1"), Submitter("2")], "may be a group's id"),
    ],
)
def test_match_rows_withholds_ambiguous_group(match, groups, submitters, expected_reason):
    filled, withheld = match(
        "Identifier,Group,Grade\nParticipant 1,{},\nParticipant 2,{},\n".format(*groups), submitters
    )
    assert filled == {}
    assert expected_reason in withheld["1"] and expected_reason in withheld["2"]


@pytest.mark.parametrize(
    ("header", "cell", "expected_reason"),
    [
        ("Status", "Draft (not submitted) - ", "draft"),
        ("Status", "Wersja robocza (nieprzesłana)", "draft"),
        ("Status", "No submission - Assignment is overdue", "nothing was submitted"),
        ("Status", "Brak przesłanego zadania", "nothing was submitted"),
        ("Status", "Reopened", "reopened"),
        ("Grade can be changed", "No", "locked"),
        ("Ocena może być zmieniona", "Nie", "locked"),
        ("Full name", "Ala Lis", "is from “Ala Kot”"),
    ],
)
def test_match_rows_withholds_row_by_status_or_name(match, header, cell, expected_reason):
    filled, withheld = match(
        f"Identifier,{header},Grade,Osoba\n1,{cell},,Ala Kot\n", [Submitter("1", "Ala Kot")]
    )
    assert filled == {}
    assert expected_reason in withheld["1"]


@pytest.mark.parametrize(
    ("headers", "cells"),
    [
        ("imie,nazwisko", "Łucja,Żak"),
        ("Full name", "ZAK Lucja Maria"),
        ("Prénom,Nom", "Łucja,Żak"),
        ("Grupa,Name", "3,Łucja Żak"),
    ],
)
def test_match_rows_accepts_other_spellings_of_name(match, headers, cells):
    submitters = [Submitter("1", "Łucja Żak", "moodle")]
    assert match(f"id,{headers},x\n1,{cells},\n", submitters, "id", "x") == ({"1": "1"}, {})


def test_match_rows_withholds_excused_canvas_row(match):
    submitters = get_submitters(
        split_zip(["kotala_11_901_a.ipynb", "żółćola_12_902_a.ipynb", "lisewa_13_text.html"])
    )
    expected = ({"11": "11", "12": "12"}, {"13": "excused (EX)"})
    assert match(CANVAS_SHEET.format("EX"), submitters, *CANVAS_COLUMNS) == expected


@pytest.mark.parametrize("layout", ["canvas", ""])
def test_match_rows_requires_group_set_for_canvas_group(match, layout):
    submitters = [Submitter("12", "zespół1", layout)]
    filled, withheld = match(CANVAS_SHEET.format(""), submitters, *CANVAS_COLUMNS)
    assert (filled, withheld.keys()) == ({}, {"11", "12", "13"})
    assert "group set CSV" in withheld["11"]
    group_set = "name,canvas_user_id,group_name\nAla,11,Zespół 1\nOla,12,Zespół 1\nEwa,13,Zespół 2\n"
    expected = ({"11": "12", "12": "12"}, {})
    assert match(CANVAS_SHEET.format(""), submitters, *CANVAS_COLUMNS, group_set=group_set) == expected


def test_match_rows_keeps_individual_submission_of_group_member(match):
    group_set = "canvas_user_id,group_name\n11,A\n12,A\n"
    submitters = [Submitter("11", "kotala", "canvas")]
    assert match(CANVAS_SHEET.format(""), submitters, *CANVAS_COLUMNS, group_set=group_set) == (
        {"11": "11"},
        {},
    )


@pytest.mark.parametrize(
    ("group_set", "message"),
    [("id,group\n11,A\n", "not a Canvas group set"), ("canvas_user_id,group_name\n11,A\n11,B\n", "line 3")],
)
def test_match_rows_rejects_invalid_group_set(match, group_set, message):
    with pytest.raises(FormatError, match=message):
        match(CANVAS_SHEET.format(""), [Submitter("11")], *CANVAS_COLUMNS, group_set=group_set)


def test_match_rows_explains_anonymous_canvas_download(match):
    submitters = get_submitters(split_zip(["anon_00011_901_a.ipynb"]))
    filled, withheld = match(CANVAS_SHEET.format(""), submitters, *CANVAS_COLUMNS)
    assert filled == {}
    assert "anonymous" in withheld["11"]


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (
            ["L/Abgaben/Team 7/Kot_Ala_ala_11/a.ipynb", "L/Abgaben/Team 7/Lis_Ola_ola_12/"],
            {"ala": "Team 7", "12": "Team 7"},
        ),
        (["nn-submissions/nn-ala/a.ipynb"], {"ala": "nn-ala"}),
        (["lab_2_1_ala.zip", "lab_2_1_ola.zip"], {"ala": "lab_2_1_ala"}),
        (["Kot_123456.zip", "Lis_123457.zip"], {"123456": "Kot_123456"}),
    ],
)
def test_match_rows_matches_member_ids_and_aliases(match, paths, expected):
    assert match("Identifier,Grade\nala,\n12,\n7,\n123456,\n", get_submitters(split_zip(paths))) == (
        expected,
        {},
    )


@pytest.mark.parametrize("row_id", ["007", "7", "7.0", "'007", '"=""007"""'])
def test_match_rows_accepts_id_changed_by_spreadsheet(match, row_id):
    assert list(match(f"Identifier,Grade\n{row_id},\n", [Submitter("007")])[0].values()) == ["007"]


def test_match_rows_prefers_exact_id(match):
    assert match("Identifier,Grade\n01,\n1,\n", [Submitter("1")]) == ({"1": "1"}, {})


@pytest.mark.parametrize(
    ("rows", "ids", "message"),
    [
        ("01,\n001,", ["1"], "either of two"),
        ("1,", ["01", "001"], "either of two"),
        ("Participant 77,", ["1"], "ids like: 77"),
    ],
)
def test_match_rows_rejects_ambiguous_or_unrelated_sheet(match, rows, ids, message):
    with pytest.raises(FormatError, match=message):
        match(f"Identifier,Grade\n{rows}\n", [Submitter(id) for id in ids])


@pytest.mark.parametrize("seed", range(30))
def test_match_rows_fills_only_own_groups_grade(match, seed):
    rng = random.Random(seed)
    group_ids = {str(id): rng.randint(1, 4) for id in rng.sample(range(1, 9), 8)}
    headers = ["Identifier", "Grade", *rng.sample(["Full name", "Group"], rng.randint(0, 2))]
    text = io.StringIO()
    writer = csv.DictWriter(text, headers, extrasaction="ignore")
    writer.writeheader()
    for id, group_id in group_ids.items():
        writer.writerow(
            {"Identifier": f"Participant {id}", "Full name": "Ala Kot", "Group": f"Team_{group_id}"}
        )
    layout = rng.choice(["moodle", ""])
    filled, _ = match(text.getvalue(), [Submitter(str(id), f"Team {id}", layout) for id in range(1, 5)])
    assert filled == ({id: str(group_id) for id, group_id in group_ids.items()} if "Group" in headers else {})
