"""Types each request and reply, such as `AskReply`. `make client` writes this from the OpenAPI document."""

from privity.client.types.audit import *  # noqa: F403
from privity.client.types.changes import *  # noqa: F403
from privity.client.types.common import *  # noqa: F403
from privity.client.types.documents import *  # noqa: F403
from privity.client.types.queries import *  # noqa: F403
from privity.client.types.register import *  # noqa: F403
from privity.client.types.reviews import *  # noqa: F403
from privity.client.types.scim import *  # noqa: F403
