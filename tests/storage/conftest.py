import pytest

from arena.intake import packing, receive


@pytest.fixture
def small_limits(monkeypatch):
    for module in (packing, receive):
        monkeypatch.setattr(module, "MAX_UPLOAD_BYTES", 200_000)
        monkeypatch.setattr(module, "MAX_STORED_BYTES", 240_000)
