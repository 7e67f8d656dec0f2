"""Each student's feedback page: their code, each diagnosis, and their markers' comments."""

from nbgrader.api import Gradebook

from foldlab.course.marks import Standing, standing_of, standings
from foldlab.course.pages import render
from foldlab.files import write_atomically
from foldlab.grading.layout import RECEIPTS, Course
from foldlab.grading.result import Result
from foldlab.ticks import NOT_ATTEMPTED, ticks_of


def feedback_page(standing: Standing) -> str:
    """The page. It is made from the stored result, which holds no secret case or solution."""
    ticks = {tick.name: tick for tick in ticks_of(standing.result.lab)}
    return render("feedback.html", standing=standing, ticks=ticks, not_attempted=NOT_ATTEMPTED)


def write_feedback(course: Course, student: str, result: Result, gradebook: Gradebook) -> None:
    """Write the page of a submission whose marks are in `gradebook`."""
    save_feedback(course, standing_of(gradebook, student, result))


def refresh_feedback(course: Course, labs: list[str]) -> None:
    """Bring every page up to date with the gradebook."""
    for standing in standings(course, labs):
        save_feedback(course, standing)


def save_feedback(course: Course, standing: Standing) -> None:
    """Write what has changed of a page, and of the receipts that `release_feedback` needs."""
    student, lab = standing.student, standing.result.lab
    if standing.result.status == "missing":
        return
    page = course.feedback(student, lab)
    files = {page: feedback_page(standing).encode(errors="replace")}
    for name in RECEIPTS:
        receipt = course.submitted(student, lab).with_name(name)
        if receipt.is_file() and not receipt.is_symlink():
            files[page.with_name(name)] = receipt.read_bytes()
    for path, content in files.items():
        if not path.is_file() or path.read_bytes() != content:
            write_atomically(path, content)
