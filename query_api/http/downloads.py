"""Sends a file for the browser to save."""

from urllib.parse import quote

from fastapi import Response


class Download(Response):
    # Never under its own type, or an HTML document would run as our page.
    media_type = "application/octet-stream"


def download(name: str, content: bytes) -> Response:
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    return Download(content, headers=headers)
