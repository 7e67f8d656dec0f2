"""A student's first minutes, from `foldlab start`."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

from foldlab.ticks import LABS, find
from support.jupyter import serving
from support.jupyterlab_page import run, wait_for_kernel
from support.solutions import graded_sources

pytestmark = pytest.mark.slow
FOLDLAB = (sys.executable, "-m", "foldlab")
UNSHUFFLED = """\
def split_indices(n, test_fraction, rng):
    size = round(n * test_fraction)
    return range(size, n), range(size)"""


@pytest.fixture
def folder(page, tmp_path):
    with serving(tmp_path, (*FOLDLAB, "start")) as url:
        page.goto(url("lab"))
        wait_for_kernel(page)
        yield tmp_path / "my-labs"


def status(folder):
    return subprocess.run([*FOLDLAB, "status"], cwd=folder, capture_output=True, text=True).stdout


def validate(page):
    page.get_by_role("button", name="Validate").click()
    report = page.get_by_role("dialog")
    expect(report).to_contain_text("Validation Results")
    text = report.inner_text()
    report.get_by_role("button", name="Ok").click()
    return text


def test_from_the_welcome_page_to_a_first_pass(page, folder):
    welcome = page.locator(".jp-MarkdownViewer")
    expect(welcome).to_contain_text("work down to split_indices")
    links = welcome.locator("ol a")
    expect(links).to_have_count(len(LABS))
    assert all(lab in links.nth(i).get_attribute("href") for i, lab in enumerate(LABS))
    assert "Next: split_indices" in status(folder)

    check = 'foldlab.check("split_indices"'
    run(page, "import foldlab")
    run(page, "def split_indices")
    expect(run(page, check)).to_contain_text("○ split_indices")
    run(page, "def split_indices", typing=UNSHUFFLED)
    verdict = run(page, check)
    expect(verdict).to_contain_text("✗ split_indices: not yet.")
    expect(verdict).not_to_contain_text("Traceback")
    hints = len(find("split_indices").hints)
    expect(run(page, 'foldlab.hint("split_indices")')).to_contain_text(f"Hint 1 of {hints}")
    run(page, "def split_indices", typing=graded_sources(LABS[0])["split_indices"])
    expect(run(page, check)).to_contain_text("✓ split_indices: passed.")
    assert "Next: choose_vocabulary" in status(folder)

    report = validate(page)
    assert "choose_vocabulary" in report
    assert check not in report

    links.nth(1).click()
    expect(page.get_by_role("tab", name=f"{LABS[1]}.ipynb")).to_be_visible()
