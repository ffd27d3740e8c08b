import io
import random
import zipfile
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from actlab.files.archive import ArchiveError, FileEntry
from autograder.errors import FormatError
from autograder.lms.downloads import split_download
from autograder.lms.submitter import Submitter
from tests.autograder.lms.builders import (
    SIGMOID,
    TANH,
    create_zip,
    get_paths_by_id,
    get_submitters,
    split_moodle_export,
    split_zip,
)

ATTEMPT = "attempt_2024-09-20-22-35-11"


@pytest.mark.parametrize("wrapper", ["", "Course-Lab-17/", "a/b/"])
@pytest.mark.parametrize(
    "paths",
    [
        ["Jan Nowak_11_assignsubmission_file/a.ipynb", "Jan Nowak_12_assignsubmission_file/a.ipynb"],
        ["Uczestnik_11_assignsubmission_file_/a.ipynb", "Participant_12_assignsubmission_file_/a.ipynb"],
        ["A_7_B_11_assignsubmission_file_a.ipynb", "Żak_12_assignsubmission_file_a.ipynb"],
        [
            "Team-Jan Nowak_11_assignsubmission_file_/a.ipynb",
            "Team-Ewa Żak_12_assignsubmission_file_/a.ipynb",
        ],
        ["monday/Jan_11_assignsubmission_file/a.ipynb", "friday/Ewa_12_assignsubmission_file/a.ipynb"],
        ["nowakjan_11_901_a.ipynb", "zakewa_LATE_12_902_a.ipynb"],
        ["de_la_cruzjan_11_901_a.ipynb", "тестоваolena_12_902_a.ipynb"],
        ["team_1_11_901_a.ipynb", "team_2_12_902_a.ipynb"],
        [f"Lab_2_11_{ATTEMPT}_a.ipynb", f"Lab_2_11_{ATTEMPT}.txt", f"Lab_2_12_{ATTEMPT}_a.ipynb"],
        ["11-7 - Jan Nowak - Sep 20, 2024 1035 PM/a.ipynb", "12-7 - Ewa - Sep 2, 2024 935 AM/a.ipynb"],
        ["11-7 - Jan - Sep 20, 2024 1035 PM - a.ipynb", "12-7 - Ewa - 2 September 2024 935 AM - a.ipynb"],
        ["Submitted files/11/Lab 2/Version 1/a.ipynb", "Submitted files/12/Lab 2/a.ipynb"],
        ["11/Lab 2/Version 1/a.ipynb", "12/Lab 2/Version 3/a.ipynb"],
        ["Lab/Abgaben/Nowak_Jan_jnowak_11/a.ipynb", "Lab/Abgaben/Zak_Ewa_e_zak_12/a.ipynb", "Lab/Lab.xlsx"],
        ["11/a.ipynb", "12/a.ipynb", "__MACOSX/11/._a.ipynb", "12/.ipynb_checkpoints/a-checkpoint.ipynb"],
        ["submitted/11/lab/a.ipynb", "submitted/11/other/b.ipynb", "submitted/12/lab/a.ipynb"],
        ["submitted/11/lab/a.ipynb", "submitted/12/lab/a.ipynb", "source/lab/a.ipynb"],
        ["11\\a.ipynb", "./12/a.ipynb"],
    ],
)
def test_split_download_finds_ids_in_each_layout(wrapper, paths):
    assert get_paths_by_id(split_zip([wrapper + path for path in paths])) == {
        "11": ["a.ipynb"],
        "12": ["a.ipynb"],
    }


@pytest.mark.parametrize(
    ("paths", "expected_ids"),
    [
        (["index.ipynb", "02_sigmoid.ipynb", "manifest.json"], {"download"}),
        (["index.ipynb", "02_sigmoid.ipynb", "notes/a.ipynb"], {"download"}),
        (["index.ipynb", "02_sigmoid.ipynb", "02_sigmoid-Copy1.ipynb", "scratch.ipynb"], {"download"}),
        (["pl/02_sigmoid.ipynb", "en/03_tanh.ipynb"], {"download"}),
        (["02_sigmoid.ipynb", "03_tanh.ipynb", "data/x.csv"], {"download"}),
        (["sigmoid.ipynb", "tanh.ipynb"], {"download"}),
        (["02_sigmoid/a.ipynb", "03_tanh/a.ipynb"], {"download"}),
        (["ala.ipynb"], {"download"}),
        (["123456_02_sigmoid.ipynb", "123456_03_tanh.ipynb"], {"123456"}),
        (["ala/a.ipynb"], {"ala"}),
        (["ala/work.zip"], {"ala"}),
        (["ala/lab/a.ipynb"], {"ala"}),
        (["ala/lab/a.ipynb", "ala/other/a.ipynb"], {"ala"}),
        (["submitted/ala/lab/a.ipynb"], {"ala"}),
        (["lab/ala/a.ipynb"], {"ala"}),
        (["ala/pl/a.ipynb", "ala/en/a.ipynb"], {"ala"}),
        (["ala/a.ipynb", "ala/my_tanh.ipynb", "ala/data/x.csv", "ala/images/x.png"], {"ala"}),
        (["ala/02_sigmoid.ipynb", "ala/02_sigmoid (1).ipynb"], {"ala"}),
        (["ala/02_sigmoid.ipynb", "ola/03_tanh.ipynb"], {"ala", "ola"}),
        (["ala/a.ipynb", "ola/report.pdf"], {"ala", "ola"}),
        (["class/ala.zip", "class/ola.zip"], {"ala", "ola"}),
        (["class/ala.ipynb", "class/ola.ipynb"], {"ala", "ola"}),
        (["ala/a.ipynb", "ola/", "ela.ipynb"], {"ala", "ola", "ela"}),
        (["ala/a.ipynb", "ala.zip", "ola.zip"], {"ala", "ola"}),
        (["ala_sigmoid.ipynb", "ala_tanh.ipynb", "ola_sigmoid.ipynb"], {"ala", "ola"}),
        (["123456.ipynb", "123457.ipynb", "data/x.csv"], {"123456", "123457"}),
        (["123456_02_sigmoid.ipynb", "123456_03_tanh.ipynb", "123457_03_tanh.ipynb"], {"123456", "123457"}),
        (["123456_a.ipynb", "123456_my_tanh.ipynb", "123457.ipynb"], {"123456", "123457"}),
        (["INF10001_ala.ipynb", "INF10001_ola.ipynb"], {"INF10001_ala", "INF10001_ola"}),
        (["lab_2_1_ala.zip", "lab_2_1_ola.zip"], {"lab_2_1_ala", "lab_2_1_ola"}),
        (["lab_2_1_ala.zip", "lab_2_2_ola.zip"], {"lab_2_1_ala", "lab_2_2_ola"}),
        (["Ala_5_assignsubmission_onlinetext/onlinetext.html"], {"5"}),
        (["Default group_assignsubmission_file/a.ipynb", "A_1_assignsubmission_file/a.ipynb"], {"0", "1"}),
        (["ala/Ala_5_assignsubmission_file_a.ipynb", "ola/a.ipynb", "ela/a.ipynb"], {"ala", "ola", "ela"}),
        (["anon_aB3x9_901_a.ipynb", "LATE_anon_12345_902_a.ipynb"], {"anon_aB3x9", "anon_12345"}),
        (["nowak_11_text.html", "zak_LATE_12_link.html", "kot_13_901_a.ipynb"], {"11", "12", "13"}),
        (["nowak_11_901_02_sigmoid-1.ipynb", "nowak_11_902_03_tanh.ipynb"], {"11"}),
        (["team_1_501_9001_a.ipynb", "nowak_502_9002_123456_a.ipynb"], {"501", "502"}),
        (["team_1_501_9001_a.ipynb", "team_1_501_9002_tanh.ipynb"], {"501"}),
        (["jan_123456_02_sigmoid.ipynb", "jan_123456_03_tanh.ipynb"], {"123456"}),
        (["student_1.zip", "student_2.zip"], {"student_1", "student_2"}),
        (["ala/a.ipynb", "ala/b.ipynb", "ola/a.ipynb"], {"ala", "ola"}),
        (["submitted/ala/lab/a.ipynb", "submitted/ola/exam/a.ipynb"], {"ala"}),
        (["L/Abgaben/Kot1_Ala_ak_11/a.ipynb", "L/Abgaben/Kot_Ola_ok_12/a.ipynb"], {"11", "12"}),
        (["nn-submissions/nn-ala/a.ipynb"], {"nn-ala"}),
        (["nn-submissions/nn-ala/a.ipynb", "nn-submissions/nn-ola/README.md"], {"nn-ala", "nn-ola"}),
    ],
)
def test_split_download_gives_one_submission_per_student(paths, expected_ids):
    assert get_paths_by_id(split_zip(paths)).keys() == expected_ids


@pytest.mark.parametrize(
    "contents",
    [
        ["readme.txt"],
        ["02_sigmoid.ipynb", "02_sigmoid (1).ipynb"],
        ["class/02_sigmoid.ipynb", "class/02_sigmoid (1).ipynb", "class/02_sigmoid (2).ipynb"],
        {"ala.ipynb": SIGMOID, "ola.ipynb": TANH},
        {"class/ala.ipynb": "damaged", "class/ola.ipynb": "damaged"},
        {"ala_a.ipynb": SIGMOID, "ala_b.ipynb": TANH, "ola_a.ipynb": SIGMOID},
        ["ala.zip", "ala (1).zip", "ola.zip"],
        ["ala_1.zip", "ala_2.zip", "ola_1.zip"],
        ["ala.zip", "ala_2.zip"],
        ["lab_2_1_ala.zip", "lab_2_2_ola.zip", "cw_3_1_ewa.zip"],
        ["L/Abgaben/Kot_Ala_ak_11/a.ipynb", "M/Abgaben/Kot_Ala_ak_11/a.ipynb"],
        ["Submissions/lab_2_ala_1/a.ipynb", "Submissions/lab_2_ola_1/a.ipynb"],
        ["ala/a.ipynb", "Ala/a.ipynb"],
        ["ala/a.ipynb", "ala./a.ipynb"],
        ["index.ipynb", "02_sigmoid.ipynb", "ala/a.ipynb", "ola/a.ipynb"],
        ["monday/ala/a.ipynb", "monday/ola/a.ipynb", "friday/ela/a.ipynb", "friday/ula/a.ipynb"],
        ["lab1/123456.ipynb", "lab1/123457.ipynb", "lab2/123458.ipynb"],
        ["class/ala/a.ipynb", "class/ola/a.ipynb", "solution.ipynb"],
        ["lab_2_123456_ala.zip", "lab_2_123457_ola.zip"],
        ["A_5_assignsubmission_file_a.ipynb", "ala.ipynb", "ola.ipynb"],
        ["Ala_5_assignsubmission_file/a.ipynb", "Team_5_assignsubmission_file/a.ipynb"],
        ["x/Participant_5_assignsubmission_file/a.ipynb", "y/Participant_5_assignsubmission_file/a.ipynb"],
        {"class.zip": create_zip({f"A_{id}_assignsubmission_file/a.ipynb": "" for id in (1, 2)})},
        [f"Lab_ala_{ATTEMPT}_a.ipynb", f"Exam_ala_{ATTEMPT}_a.ipynb"],
        ["1-7 - Ala - 20 wrz 2024 1035/a.ipynb", "1-7 - Ala - 2 paź 2024 1035/a.ipynb"],
        ["Submitted files/Ala/One/Version 1/a.ipynb", "Submitted files/Ala/Two/Version 1/a.ipynb"],
        ["Working files/Ala/One/a.ipynb"],
        ["Student Work/Working files/Ala/One/a.ipynb"],
    ],
)
def test_split_download_rejects_ambiguous_layout(contents, language):
    with pytest.raises(FormatError, match="Moodle: NAME_ID_assignsubmission_file"):
        split_zip(contents)


def test_split_download_reads_moodle_export():
    download = split_moodle_export("individual")
    submissions = {submission.submitter.id: submission for submission in download.submissions}
    assert list(submissions) == ["19", "20", "21", "23", "24", "25", "26", "27"]
    assert submissions["20"].submitter == Submitter("20", "Łukasz Żółć", "moodle")
    assert get_paths_by_id(download)["23"] == ["02_sigmoid.ipynb", "03_tanh.ipynb", "onlinetext.html"]
    # The online text of 23 has the time of the download, a day later.
    due_date = datetime(2027, 1, 6, 5, 53)
    assert [id for id, submission in submissions.items() if submission.submitted_at > due_date] == ["21"]
    assert download.warnings == []


@pytest.mark.parametrize(("days", "expected_days"), [((5, 20), [5, 20]), ((20, 20), [None, None])])
def test_split_download_ignores_dates_that_may_be_the_downloads(days, expected_days):
    members = {
        zipfile.ZipInfo(f"A_{id}_assignsubmission_file/a.ipynb", (2030, 1, day, 0, 0, 2 * id)): ""
        for id, day in enumerate(days)
    }
    times = [submission.submitted_at for submission in split_zip(members).submissions]
    assert [time and time.day for time in times] == expected_days


def test_split_download_reads_canvas_late_marker_and_reports_unmatched_files():
    download = split_zip(
        ["a_LATE_1_2_02_sigmoid.ipynb", "b_3_4_02_sigmoid.ipynb", "b_3_5_util-1.py", "readme.txt"]
    )
    assert [submission.marked_late for submission in download.submissions] == [True, False]
    assert get_paths_by_id(download) == {"1": ["02_sigmoid.ipynb"], "3": ["02_sigmoid.ipynb", "util.py"]}
    assert download.warnings == ["“readme.txt” matches no student, and is not graded."]


def test_split_download_reads_blackboard_username_from_receipt():
    download = split_zip(
        {
            f"Lab_2_j_nowak_{ATTEMPT}.txt": "Name: Jan Nowak (j_nowak)\r\n",
            f"Lab_2_j_nowak_{ATTEMPT}_a.ipynb": "",
        }
    )
    [submission] = download.submissions
    assert submission.submitter == Submitter("j_nowak", "Jan Nowak", "blackboard")
    assert submission.submitted_at == datetime(2024, 9, 20, 22, 35, 11)


@pytest.mark.parametrize(
    ("earlier", "later", "expected_time"),
    [
        (
            "L_ala_attempt_2024-09-09-10-00-00_",
            "L_ala_attempt_2024-10-01-00-05-00_",
            datetime(2024, 10, 1, 0, 5),
        ),
        ("1-7 - Ala - Sep 9, 2024 1000 AM/", "1-7 - Ala - Oct 1, 2024 1205 AM/", datetime(2024, 10, 1, 0, 5)),
        (
            "1-7 - Ala - Oct 1, 2024 935 AM - ",
            "1-7 - Ala - Oct 1, 2024 105 PM - ",
            datetime(2024, 10, 1, 13, 5),
        ),
        ("Submitted files/Ala/L/Version 9/", "Submitted files/Ala/L/Version 10/", None),
    ],
)
def test_split_download_takes_latest_attempt_and_files_it_lacks(earlier, later, expected_time):
    download = split_zip(
        {f"{earlier}a.ipynb": SIGMOID, f"{earlier}b.ipynb": TANH, f"{earlier}util.py": "old"}
        | {f"{later}renamed.ipynb": SIGMOID, f"{later}util.py": "new"}
    )
    [submission] = download.submissions
    contents = {file.name: file.read().decode() for file in submission.files}
    assert contents == {"renamed.ipynb": SIGMOID, "b.ipynb": TANH, "util.py": "new"}
    assert submission.submitted_at == expected_time
    [warning] = download.warnings
    assert "“b.ipynb” is only in an earlier attempt" in warning


def test_split_download_reports_teams_drafts():
    download = split_zip(["Submitted files/Ala/L/Version 1/a.ipynb", "Working files/Ola/L/a.ipynb"])
    assert get_paths_by_id(download) == {"Ala": ["a.ipynb"]}
    assert download.warnings == ["Ola: the drafts in Working files are not submitted, and are not graded."]


def test_split_download_merges_ilias_team():
    first, second = "L/Abgaben/Team 7/Kot_Ala_akot_11", "L/Abgaben/Team 7/Lis_Ola_olis_12"
    download = split_zip(
        {
            f"{first}/a.ipynb": SIGMOID,
            f"{second}/a.ipynb": SIGMOID,
            f"{first}/b.py": "1",
            f"{second}/b.py": "2",
        }
    )
    assert get_paths_by_id(download) == {"Team 7": ["a.ipynb", "b (2).py", "b.py"]}
    assert download.submissions[0].submitter.member_ids == ("11", "12")


def test_split_download_omits_student_with_only_other_assignments():
    download = split_zip(
        ["submitted/11/lab/d/a.ipynb", "submitted/11/exam/a.ipynb", "submitted/12/exam/a.ipynb"]
    )
    assert get_paths_by_id(download) == {"11": ["d/a.ipynb"]}
    assert "12: outside the directory “lab”, and not graded: exam." in download.warnings


@pytest.mark.parametrize(
    ("directory", "is_trusted"),
    [
        ("ala", True),
        ("submitted/ala/lab", True),
        ("nn-submissions/nn-ala", False),
        ("A_1_assignsubmission_file", False),
    ],
)
def test_split_download_trusts_timestamp_only_in_instructors_directories(directory, is_trusted):
    [submission] = split_zip([f"{directory}/a.ipynb", f"{directory}/timestamp.txt"]).submissions
    assert submission.has_trusted_timestamp is is_trusted


@pytest.mark.parametrize("prefix", ["x" * 60, "ż" * 200])
def test_split_download_keeps_long_names_distinct(prefix):
    first, second = get_paths_by_id(split_zip([f"{prefix}1/a.ipynb", f"{prefix}2/a.ipynb"]))
    assert max(len(first.encode()), len(second.encode())) <= 150
    assert get_paths_by_id(split_zip([f"{prefix}1/a.ipynb"])).keys() < {first, second}


def test_submitter_round_trips_through_json():
    [submitter] = get_submitters(split_zip(["L/Abgaben/Team 7/Kot_Ala_akot_11/a.ipynb"]))
    assert msgspec.json.decode(msgspec.json.encode(submitter), type=Submitter) == submitter
    assert msgspec.json.decode('{"id": "1"}', type=Submitter) == Submitter("1")


PATH_TEMPLATES = [
    "{name}_{id}_assignsubmission_file/{file}",
    "Participant_{id}_assignsubmission_file_{file}",
    "{login}_{id}_{attachment}_{file}",
    "LATE_anon_x{id}_{attachment}_{file}",
    f"Lab_2_{{login}}{{id}}_{ATTEMPT}_{{file}}",
    "{id}-77 - {name} - Sep 20, 2024 1035 PM/{file}",
    "{id}-77 - {name} - Sep 20, 2024 1035 PM - {file}",
    "Submitted files/{name} {id}/Lab/Version 1/{file}",
    "Lab/Abgaben/Nowak_Jan_{login}_{id}/{file}",
    "nn-submissions/nn-{login}{id}/{file}",
    "submitted/{id}/lab/{file}",
    "{name} {id}/{file}",
    "{id}_{file}",
]


def create_class(template, student_count, rng):
    """Return the entries of a class, and each student's set of file openers."""
    entries, expected = [], set()
    for id in rng.sample(range(100_000, 999_999), student_count):
        name = rng.choice(["Anna Nowak", "Seán OExample", "Jan Kowalski-Wójcik", "Olena Тестова"])
        login = rng.choice(["nowak", "de_la_cruz", "żółć"])
        files = rng.sample([("02_sigmoid.ipynb", SIGMOID), ("03_tanh.ipynb", TANH)], rng.randint(1, 2))
        for file, content in files:
            path = template.format(id=id, name=name, login=login, file=file, attachment=5000 + len(entries))
            entries.append(
                FileEntry(tuple(path.split("/")), 200, lambda text=content: io.BytesIO(text.encode()))
            )
        expected.add(frozenset(entry.open for entry in entries[-len(files) :]))
    return entries, expected


@pytest.mark.parametrize("template", PATH_TEMPLATES)
def test_split_download_recovers_random_class(template):
    for seed in range(30):
        rng = random.Random(seed)
        entries, expected = create_class(template, rng.randint(1, 6), rng)
        wrapper = rng.choice([(), ("Course 2027",)])
        entries = [replace(entry, parts=wrapper + entry.parts) for entry in rng.sample(entries, len(entries))]
        submissions = split_download(entries, "download", "lab").submissions
        assert {frozenset(file.open for file in item.files) for item in submissions} == expected, seed


PATH_PIECES = st.sampled_from(
    [
        *"/\\._ a1<\x01",
        *(
            "..",
            "_2_assignsubmission_file",
            "_LATE_3_400_",
            ".zip",
            ".ipynb",
            "lab",
            "submitted/",
            f"_{ATTEMPT}_",
        ),
        *("1-2 - A - Sep 1, 2024 935 AM", "Submitted files/", "Abgaben/", "Team 1/", "CON"),
    ]
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.lists(PATH_PIECES, min_size=1, max_size=6).map("".join), min_size=1, max_size=3))
def test_split_download_returns_safe_ids_for_any_paths(paths):
    with suppress(ArchiveError, FormatError):
        for id in get_paths_by_id(split_zip(paths)):
            assert id.strip(". ") == id != "" and not set(id) & set("/\\<\x01") and id != "CON"
