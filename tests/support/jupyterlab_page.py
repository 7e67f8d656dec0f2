"""Works a notebook in JupyterLab with the mouse and keyboard, as a student does."""

from playwright.sync_api import expect

_FIND = """text => jupyterapp.shell.currentWidget.content.widgets.findIndex(
    cell => cell.model.type === 'code' && cell.model.sharedModel.source.includes(text))"""
_SHOW = """async index => {
    const notebook = jupyterapp.shell.currentWidget.content;
    notebook.activeCellIndex = index;
    await notebook.scrollToItem(index, 'center');
}"""


def wait_for_kernel(page):
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )


def code_cell(page, text):
    """Scroll to the first code cell that holds `text`. JupyterLab draws only the cells in view."""
    index = page.evaluate(_FIND, text)
    assert index >= 0, f"no cell holds {text!r}"
    page.evaluate(_SHOW, index)
    return page.locator(f'.jp-Notebook:visible [data-windowed-list-index="{index}"]')


def run(page, text, typing=None):
    """Run the cell that holds `text`, first replacing its code with `typing`. Returns its output."""
    cell = code_cell(page, text)
    prompt = cell.locator(".jp-InputPrompt")
    before = prompt.inner_text()
    cell.locator(".cm-content").click()
    if typing is not None:
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text(typing)
    page.keyboard.press("ControlOrMeta+Enter")
    expect(prompt).not_to_have_text(before)
    expect(prompt).not_to_have_text("[*]:")
    return cell.locator(".jp-Cell-outputArea")
