import pytest


@pytest.fixture
def show(browser, tmp_path):
    """Open a report, and afterwards hold it to no request and no console message."""
    events, path, contexts = [], tmp_path / "report.html", []

    def show(report, **options):
        report.save(path)
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.on("request", lambda request: request.url == path.as_uri() or events.append(request.url))
        page.on("console", lambda message: events.append(message.text))
        page.on("pageerror", lambda error: events.append(str(error)))
        page.goto(path.as_uri())
        return page

    yield show
    for context in contexts:
        context.close()
    assert events == []


@pytest.fixture
def no_figures(monkeypatch):
    """Drawing is most of the time, and holds none of a table's numbers."""
    monkeypatch.setattr("aurocs._documents.html._svg", lambda *_: "")
    monkeypatch.setattr("aurocs._documents.word._write_figures", lambda *_: None)
