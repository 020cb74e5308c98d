"""Defines what the query path reports to Prometheus. No label names a document or a user."""

from prometheus_client import Counter, Histogram

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)

REQUESTS = Histogram(
    "privity_request_seconds", "Requests, by route and status.", ["route", "status"], buckets=_SECONDS
)
STEPS = Histogram("privity_step_seconds", "Time in each step of a query.", ["step"], buckets=_SECONDS)
GATE_DROPS = Counter("privity_gate_drops", "Documents that the indexes offered and the gate turned away.")
DEGRADED = Counter("privity_degraded_replies", "Replies that did without a part.", ["part"])
