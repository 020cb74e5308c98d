"""Sets up structured logs on standard error. No line holds a document's text or a question."""

import logging
import sys

import structlog
from structlog.typing import Processor

# These log a line for each request or group event, some of them with its body.
_TALKATIVE = (
    "aiokafka",
    "faust",
    "mode",
    "httpx",
    "httpcore",
    "uvicorn",
    "mcp",
    "urllib3",
    "streams.runtime.faust_app",
)


def configure_logs(level: str, part: str) -> None:
    shared: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        lambda _logger, _name, line: {**line, "part": part},
    ]
    structlog.configure(
        processors=[
            structlog.stdlib.filter_by_level,
            *shared,
            structlog.stdlib.ProcessorFormatter.wrap_for_formatter,
        ],
        logger_factory=structlog.stdlib.LoggerFactory(),
        cache_logger_on_first_use=True,
    )
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            foreign_pre_chain=shared,
            processors=[
                structlog.stdlib.ProcessorFormatter.remove_processors_meta,
                structlog.processors.format_exc_info,
                structlog.processors.JSONRenderer(),
            ],
        )
    )
    logging.basicConfig(handlers=[handler], level=level.upper(), force=True)
    for name in _TALKATIVE:
        logging.getLogger(name).setLevel(max(logging.WARNING, logging.root.level))
    # librdkafka reports it as a failure when a reader is closed in the middle of signing in.
    logging.getLogger("librdkafka").addFilter(lambda line: "in state DOWN" not in line.getMessage())
    # It logs failures that it also raises, and we report those once.
    logging.getLogger("elastic_transport").setLevel(logging.CRITICAL)
