"""Gives `Client` a method for each route. `make client` writes this from the OpenAPI document."""

from privity.client.routes.audit import AuditRoutes
from privity.client.routes.changes import ChangesRoutes
from privity.client.routes.documents import DocumentsRoutes
from privity.client.routes.probes import ProbesRoutes
from privity.client.routes.queries import QueriesRoutes
from privity.client.routes.register import RegisterRoutes
from privity.client.routes.reviews import ReviewsRoutes
from privity.client.routes.scim import ScimRoutes


class Client(
    QueriesRoutes,
    DocumentsRoutes,
    ChangesRoutes,
    RegisterRoutes,
    ReviewsRoutes,
    AuditRoutes,
    ScimRoutes,
    ProbesRoutes,
):
    """Calls Privity's HTTP API: `Client(url, token).ask("How long does our NDA with Bosch last?")`."""
