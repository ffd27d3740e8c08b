"""Evidence of copying, for the class report. It never changes a grade."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

from actlab.grouping import group_by_key
from actlab.language import Text
from autograder.course.model import Assignment, SourceNotebook
from autograder.grading.cell_analysis import analyze_cell
from autograder.grading.final_grades import FinalGrade
from autograder.grading.record import AnswerGrade

# A shorter text can match by chance.
MIN_WORD_COUNT = 10
# The share of their word triples that two texts have in common.
MIN_SIMILARITY = 0.5
MIN_DISTINCTIVE_LINE_COUNT = 6
MIN_UNDIAGNOSED_NODE_COUNT = 25
# A submission is listed if it has at least this many answers, and each equals the solution.
MIN_VERBATIM_ANSWER_COUNT = 6
_IDENTICAL_FILES = Text("Identical files", "Identyczne pliki")
_PUBLIC_SOLUTION = Text("A copy of the solution", "Kopia rozwiązania wzorcowego")
_SIMILAR_TEXT = Text("Near-identical written answers", "Niemal identyczne odpowiedzi opisowe")
_SHARED_WRONG_CODE = Text("The same unusual wrong code", "Ten sam nietypowy błędny kod")
# A student's id, and one of their answers.
type _Authored = tuple[str, AnswerGrade]


@dataclass(frozen=True)
class CopyFinding:
    kind: Text
    # The notebook or the answers concerned.
    subject: str
    student_ids: list[str]
    # The distinct texts that show it.
    evidence: list[str]


def find_copying(assignment: Assignment, grades: Sequence[FinalGrade]) -> list[CopyFinding]:
    findings = list(_find_identical_files(grades))
    answers_by_key = group_by_key(
        (final.answer.key, (grade.student_id, final.answer))
        for grade in grades
        for final in grade.answers
        if final.answer.text
    )
    copied_answers: dict[str, list[AnswerGrade]] = defaultdict(list)
    verbatim_answers: dict[str, list[AnswerGrade]] = defaultdict(list)
    for source in assignment.notebooks:
        for cell in source.content.cells:
            metadata = cell.metadata.get("nbgrader", {})
            answers = answers_by_key.get((source.name, metadata.get("grade_id")), [])
            if not metadata.get("solution"):
                continue
            if cell.cell_type == "code":
                solution = analyze_cell(cell.source).normalized_source
                for student_id, answer in answers:
                    is_verbatim = solution and analyze_cell(answer.text).normalized_source == solution
                    is_long = solution.count("\n") >= MIN_DISTINCTIVE_LINE_COUNT
                    if "BEGIN SOLUTION" in answer.text or (is_verbatim and is_long):
                        copied_answers[student_id].append(answer)
                    if is_verbatim:
                        verbatim_answers[student_id].append(answer)
                findings += _find_shared_wrong_code(source, answers, len(grades))
            else:
                model_triples = _list_word_triples(cell.source)
                own_answers = []
                for student_id, answer in answers:
                    if _are_similar(_list_word_triples(answer.text), model_triples):
                        copied_answers[student_id].append(answer)
                    else:
                        own_answers.append((student_id, answer))
                findings += _find_similar_texts(source, own_answers)
    for student_id, own in verbatim_answers.items():
        if len(own) >= max(MIN_VERBATIM_ANSWER_COUNT, len(assignment.exercises)):
            copied_answers[student_id] += [
                answer for answer in own if answer not in copied_answers[student_id]
            ]
    for student_id, own in sorted(copied_answers.items()):
        subject = ", ".join(answer.title for answer in own)
        findings.append(CopyFinding(_PUBLIC_SOLUTION, subject, [student_id], [own[0].text]))
    return findings


def _find_identical_files(grades: Sequence[FinalGrade]) -> Iterator[CopyFinding]:
    ids_by_file = group_by_key(
        (file_key, grade.student_id) for grade in grades for file_key in grade.file_digests.items()
    )
    files_by_ids: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
    for (name, digest), student_ids in ids_by_file.items():
        if len(student_ids) > 1:
            files_by_ids[tuple(student_ids)][name] = digest
    for ids, digests in files_by_ids.items():
        evidence = "\n".join(f"{name}: SHA-256 {digest}" for name, digest in digests.items())
        yield CopyFinding(_IDENTICAL_FILES, ", ".join(digests), list(ids), [evidence])


def _find_similar_texts(source: SourceNotebook, answers: Sequence[_Authored]) -> Iterator[CopyFinding]:
    """Quoting the lesson or the question is no evidence, so their word triples are ignored."""
    lesson_triples = _list_word_triples(
        " ".join(cell.source for cell in source.content.cells if "nbgrader" not in cell.metadata)
    )
    groups: dict[frozenset[tuple[str, ...]], list[_Authored]] = defaultdict(list)
    for student_id, answer in answers:
        if len(triples := _list_word_triples(answer.text) - lesson_triples) >= MIN_WORD_COUNT - 2:
            groups[triples].append((student_id, answer))
    # Similar sets share one of their rarest triples, so only those are indexed, and few pairs are compared.
    frequencies = Counter(triple for triples in groups for triple in triples)
    postings = defaultdict(list)
    for triples in groups:
        rarest = sorted(triples, key=lambda triple: (frequencies[triple], triple))
        for triple in rarest[: int(len(triples) * (1 - MIN_SIMILARITY)) + 1]:
            postings[triple].append(triples)
    clusters = {triples: {triples} for triples in groups}
    for first, second in {pair for posting in postings.values() for pair in combinations(posting, 2)}:
        if _are_similar(first, second):
            merged = clusters[first] | clusters[second]
            clusters.update(dict.fromkeys(merged, merged))
    for cluster in dict.fromkeys(map(frozenset, clusters.values())):
        if len(members := [member for triples in cluster for member in groups[triples]]) > 1:
            yield _create_finding(_SIMILAR_TEXT, members)


def _find_shared_wrong_code(
    source: SourceNotebook, answers: Sequence[_Authored], class_size: int
) -> Iterator[CopyFinding]:
    """Code that many students share is a common mistake, whatever it looks like."""
    groups = group_by_key(
        (code, (student_id, answer))
        for student_id, answer in answers
        if (code := _normalize_function(answer.text, answer.cell_id))
    )
    for code, members in groups.items():
        wrong_answers = [answer for _, answer in members if answer.verdict == "wrong"]
        is_rare = 1 < len(members) <= max(5, class_size // 20)
        if wrong_answers and is_rare and _is_unusual(code, wrong_answers[0], source):
            yield _create_finding(_SHARED_WRONG_CODE, members)


def _is_unusual(code: str, answer: AnswerGrade, source: SourceNotebook) -> bool:
    nodes = list(ast.walk(ast.parse(code)))
    lesson_text = " ".join(cell.source for cell in source.content.cells)
    numbers = [
        str(node.value) for node in nodes if isinstance(node, ast.Constant) and type(node.value) is float
    ]
    has_own_constant = any(
        len(number.partition("e")[0].replace(".", "").strip("0")) > 1
        and number not in lesson_text
        and not number.startswith(("2.7", "3.14", "0.25", "0.99"))
        for number in numbers
    )
    is_undiagnosed = answer.mistake is None and len(nodes) >= MIN_UNDIAGNOSED_NODE_COUNT
    return has_own_constant or is_undiagnosed or code.count("\n") > MIN_DISTINCTIVE_LINE_COUNT


@lru_cache(maxsize=2048)
def _normalize_function(text: str, name: str) -> str:
    """Return the last definition of `name` in `text`, with its variables numbered; "" if there is none."""
    try:
        tree = ast.parse(analyze_cell(text).normalized_source)
        *_, function = (node for node in tree.body if isinstance(node, ast.FunctionDef) and node.name == name)
        if ast.get_docstring(function) is not None:
            function.body = function.body[1:] or function.body
        new_names: dict[str, str] = {}
        for node in ast.walk(function):
            if isinstance(node, ast.arg):
                node.arg = new_names.setdefault(node.arg, f"v{len(new_names)}")
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                new_names.setdefault(node.id, f"v{len(new_names)}")
        for node in ast.walk(function):
            if isinstance(node, ast.Name):
                node.id = new_names.get(node.id, node.id)
        return ast.unparse(function)
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return ""


def _list_word_triples(text: str) -> frozenset[tuple[str, ...]]:
    words = re.findall(r"\w+", text.casefold())
    return frozenset(zip(words, words[1:], words[2:], strict=False))


def _are_similar(first: frozenset[tuple[str, ...]], second: frozenset[tuple[str, ...]]) -> bool:
    shared_count = len(first & second)
    return shared_count >= MIN_WORD_COUNT // 2 and shared_count >= MIN_SIMILARITY * max(
        len(first), len(second)
    )


def _create_finding(kind: Text, members: Iterable[_Authored]) -> CopyFinding:
    members = sorted(members, key=lambda member: member[0])
    texts = dict.fromkeys(answer.text for _, answer in members)
    return CopyFinding(kind, members[0][1].title, [student_id for student_id, _ in members], list(texts)[:4])
