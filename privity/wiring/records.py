"""Puts together the routes that change records and those that audit them."""

from fastapi import APIRouter

from infra.live_indexes import LiveIndexes
from privity.wiring.access import FollowedLog
from privity.wiring.connections import Connections
from processors.audit.auditor import AuditService
from processors.parsing.formats import MAX_FILE_BYTES
from processors.records.holding import HoldFinder
from query_api.changes.documents import DocumentChanges
from query_api.changes.holds import HoldService
from query_api.changes.permissions import PermissionChanges
from query_api.changes.renames import Renames
from query_api.changes.versions import VersionAssigner
from query_api.http.audit_routes import audit_routes
from query_api.http.change_routes import change_routes


def records_routers(
    connections: Connections, access: FollowedLog, live: LiveIndexes, permissions: PermissionChanges
) -> list[APIRouter]:
    stores, admin = connections.stores, connections.admin
    versions = VersionAssigner(stores, live, admin)
    holds = HoldService(
        HoldFinder(access.barrier, admin, stores.receipts, stores.catalog), connections.producer
    )
    documents = DocumentChanges(stores, live, versions, holds, connections.producer, MAX_FILE_BYTES)
    return [
        change_routes(documents, permissions, Renames(stores.receipts, live, permissions), holds, admin),
        audit_routes(AuditService(access.barrier, admin)),
    ]
