"""Defines the register's routes."""

from fastapi import APIRouter, Response

from query_api.http.downloads import Download, download
from query_api.http.parameters import Anyone
from query_api.register.models import RegisterReply, RegisterRequest, Selection
from query_api.register.service import RegisterService
from query_api.spreadsheets import FileFormat


def register_routes(register: RegisterService) -> APIRouter:
    router = APIRouter(prefix="/v1", tags=["register"])

    @router.post("/register")
    async def page(asker: Anyone, request: RegisterRequest) -> RegisterReply:
        """Gives a row of cited terms for each agreement that you may read, as amended."""
        return await register.page(asker, request)

    @router.post("/register/export", response_class=Download)
    async def export(asker: Anyone, request: Selection, format: FileFormat = "xlsx") -> Response:
        """Gives every matching row as an Excel or a CSV file."""
        return download(f"register.{format}", await register.export(asker, request, format))

    return router
