"""Sends a file for the browser to save."""

from urllib.parse import quote

from fastapi import Response


def download(name: str, content: bytes) -> Response:
    # Never under its own type, or an HTML document would run as our page.
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    return Response(content, headers=headers, media_type="application/octet-stream")
