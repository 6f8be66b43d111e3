import pytest


@pytest.fixture
def no_figures(monkeypatch):
    """Drawing takes longer than a small run."""
    monkeypatch.setattr("bench.reports.drawing.draw", lambda chart, *formats: [b"<svg/>" for _ in formats])
