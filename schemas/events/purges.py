"""Defines what is recorded of a purge."""

from pydantic import BaseModel


class PurgeRecord(BaseModel, frozen=True):
    tenant: str
    document: str
