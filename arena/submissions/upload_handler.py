"""Bounds what one request's files can cost the web server."""

import io
from typing import Any

from django.core.files.uploadedfile import InMemoryUploadedFile
from django.core.files.uploadhandler import FileUploadHandler

from arena.intake.limits import MAX_STORED_BYTES
from arena.submissions.old_downloads import largest_file


class CappedUploadHandler(FileUploadHandler):
    """Keeps one byte more than the limit and drops the rest, so that intake can give its usual refusal."""

    def handle_raw_input(
        self, input_data: Any, META: Any, content_length: int, boundary: str, encoding: str | None = None
    ) -> None:
        self._room = 1 + (largest_file() if content_length > MAX_STORED_BYTES else MAX_STORED_BYTES)

    def new_file(self, *args: Any, **kwargs: Any) -> None:
        super().new_file(*args, **kwargs)
        self._kept = io.BytesIO()

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        self._room -= self._kept.write(raw_data[: self._room])

    def file_complete(self, file_size: int) -> InMemoryUploadedFile:
        size = self._kept.tell()
        self._kept.seek(0)
        return InMemoryUploadedFile(
            self._kept, self.field_name, self.file_name, self.content_type, size, None
        )
