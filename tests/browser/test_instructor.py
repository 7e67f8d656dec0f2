"""An instructor's week with a sample class: formgrader, the report and the feedback pages."""

import csv

import pytest
from playwright.sync_api import expect

from foldlab.course.sample_class import generate_sample_class
from foldlab.course.setup import init_course
from support.courses import automatic_marks, copy_of, run
from support.jupyter import serving
from support.lms import gradebook_of, mark_by_hand, required, written_cell
from support.submissions import EXERCISE, LAB, answering

pytestmark = pytest.mark.slow
STUDENT, WRITTEN = "sample-001", written_cell(LAB).grade_id
MARKUP = '</pre><script>document.title = "ran"</script><img src="x.png"><b id="live">&amp;</b>'


@pytest.fixture(scope="module")
def ungraded(tmp_path_factory):
    """A sample class, and one student whose name, code, output, error and prose are all HTML."""
    course = init_course(tmp_path_factory.mktemp("instructor") / "course", [LAB])
    generate_sample_class(course, 6)
    answer = (
        f"display({{'text/html': {MARKUP!r}}}, raw=True)\nprint({MARKUP!r})\n"
        f"def {EXERCISE}(scores):\n    raise ValueError({MARKUP!r})"
    )
    answering(answer).edit(WRITTEN, MARKUP).save(course.submitted("markup", LAB))
    with gradebook_of(course) as gradebook:
        gradebook.add_student("markup", first_name=MARKUP)
    return course


@pytest.fixture(scope="module")
def graded(ungraded, tmp_path_factory):
    course = copy_of(ungraded, tmp_path_factory.mktemp("graded"))
    run(course, "foldlab", "grade")
    return course


def exported(course):
    run(course, "foldlab", "export", "-o", "marks.csv")
    with (course.root / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def enter(page, field, text):
    """Type into one of formgrader's boxes, and wait until it is saved."""
    expect(page.locator(f"#{EXERCISE}_check")).to_have_attribute("placeholder", "1")  # loaded
    page.wait_for_load_state("networkidle")
    with page.expect_response(lambda response: response.request.method == "PUT") as saved:
        page.locator(field).fill(text)
        page.locator(field).blur()
    assert saved.value.ok


def test_a_written_answer_marked_in_formgrader_reaches_the_export(page, graded, tmp_path):
    course = copy_of(graded, tmp_path)
    with serving(course.root) as url:
        page.goto(url("lab"))
        page.get_by_role("menuitem", name="Nbgrader").click()
        page.get_by_role("menuitem", name="Formgrader").click()
        formgrader = page.frame_locator("iframe")
        expect(formgrader.get_by_role("link", name=LAB, exact=True)).to_be_visible()

        with gradebook_of(course) as gradebook:
            submission = gradebook.find_submission_notebook(LAB, LAB, STUDENT).id
        page.goto(url(f"formgrader/submissions/{submission}/"))
        expect(page.get_by_text(f"{EXERCISE}: passed.")).to_be_visible()
        enter(page, f"input#{WRITTEN}", "1.5")
        enter(page, f"#{WRITTEN}-comment", "Say why the folds overlap.")

    row, checks = exported(course)[STUDENT], len(required(LAB))
    assert [float(row[key]) for key in (WRITTEN, "score", "total")] == [1.5, checks, checks + 1.5]
    page.goto(course.feedback(STUDENT, LAB).as_uri())
    expect(page.get_by_text("Say why the folds overlap.")).to_be_visible()


def test_formgraders_autograde_button_gives_the_same_marks(page, ungraded, graded, tmp_path):
    course, students = copy_of(ungraded, tmp_path), (STUDENT, "markup")
    with serving(course.root) as url:
        for student in students:
            page.goto(url(f"formgrader/manage_submissions/{LAB}"))
            row = page.locator("tr", has=page.locator(".student-id", has_text=student))
            row.locator(".autograde a").click()
            expect(page.locator(".modal")).to_contain_text("Successfully autograded")
    marks, rows, expected = automatic_marks(graded), exported(course), exported(graded)
    assert automatic_marks(course) == {student: marks[student] for student in students}
    assert [rows[each] for each in students] == [expected[each] for each in students]
    assert [rows[each]["tick"] for each in students] == ["yes", "no"]


def test_the_pages_open_offline_and_students_text_is_inert(browser, graded, tmp_path):
    course = copy_of(graded, tmp_path)
    mark_by_hand(course, "markup", WRITTEN, 0, MARKUP)
    run(course, "foldlab", "report")
    report, feedback = (course.root / "report.html"), course.feedback("markup", LAB)
    # The pages' content security policy is switched off, so that this tests the escaping alone.
    with browser.new_context(offline=True, bypass_csp=True) as context:
        page, requests = context.new_page(), []
        page.on("request", lambda request: requests.append(request.url))

        def check_page(title):
            expect(page).to_have_title(title)
            expect(page.locator("bdi:visible", has_text=MARKUP).first).to_be_visible()
            assert page.locator("script, img, #live").count() == 0
            page.set_viewport_size({"width": 400, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") <= 400

        page.goto(report.as_uri())
        check_page("course: class report")
        page.locator("#student-markup a.chip").click()
        check_page(f"{LAB}: feedback for markup")
        expect(page.locator(f"#{EXERCISE} pre").first).to_contain_text(MARKUP)
        expect(page.locator(f"#{EXERCISE} .well").first).to_contain_text(MARKUP[:30])
    assert requests == [report.as_uri(), feedback.as_uri()]
