from foldlab.plots import explore
from foldlab.plots.chart import Chart, canvas


def draw(k=3):
    if k == 9:
        raise ValueError("<too many>")
    return Chart(canvas(size=(2, 1))[0], f"K is {k}", "Empty axes.")


def test_a_slider_starts_at_the_default_and_shows_a_figure_or_the_error(monkeypatch):
    shown = []
    monkeypatch.setattr("IPython.display.display", shown.append)
    explore(draw, k=[2, 3, 9])
    slider, picture = shown[0].children
    assert 'alt="Figure: K is 3.' in picture.value
    slider.value = 9
    assert picture.value == "<pre>ValueError: &lt;too many&gt;</pre>"
    slider.value = 2
    assert picture.value.startswith('<img alt="Figure: K is 2.')
