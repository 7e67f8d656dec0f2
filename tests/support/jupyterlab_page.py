"""Works a notebook in JupyterLab with the mouse and keyboard, as a student does."""

from playwright.sync_api import expect

_FIND = """text => jupyterapp.shell.currentWidget.content.widgets.findIndex(
    cell => cell.model.type === 'code' && cell.model.sharedModel.source.includes(text))"""
_SHOW = """async index => {
    const notebook = jupyterapp.shell.currentWidget.content;
    notebook.activeCellIndex = index;
    await notebook.scrollToItem(index, 'center');
}"""
_PROSE = """nodes => nodes.map(node => {
    const copy = node.cloneNode(true);
    copy.querySelectorAll('code, pre, mjx-container').forEach(part => part.remove());
    return copy.textContent;
})"""
TALLEST_OUTPUT = 1500  # pixels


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
    """Run the cell that holds `text`, after replacing its code with `typing`. Gives its output."""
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


def run_all(page):
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => null)")


def set_theme(page, theme):
    name = f"JupyterLab {theme}"
    page.evaluate("theme => jupyterapp.commands.execute('apputils:change-theme', {theme})", name)
    expect(page.locator("body")).to_have_attribute("data-jp-theme-name", name)
    expect(page.locator("#jupyterlab-splash")).to_be_hidden(timeout=60_000)


def faults(page):
    """What looks broken in the open notebook. Serve it with EVERY_CELL_DRAWN."""
    notebook = page.locator(".jp-Notebook:visible")
    expect(notebook.locator("mjx-container").first).to_be_attached(timeout=60_000)
    page.wait_for_timeout(2000)  # MathJax has started, and says nothing when it finishes.
    broken = notebook.locator('mjx-container:has(mjx-merror, mjx-mtext[style*="red"])')
    found = [f"mathematics: {text}" for text in broken.all_text_contents()]
    for text in notebook.locator(".jp-RenderedMarkdown > *").evaluate_all(_PROSE):
        if any(mark in text for mark in ("$", "**", "\\", "|--")):
            found.append(f"markup: {text}")
    errors = notebook.locator('[data-mime-type="application/vnd.jupyter.stderr"]')
    found += [f"error: {text}" for text in errors.all_inner_texts()]
    for output in notebook.locator(".jp-OutputArea-output").all():
        if (output.bounding_box() or {"height": 0})["height"] > TALLEST_OUTPUT:
            found.append(f"wall of output: {output.inner_text()[:80]}")
    return found
