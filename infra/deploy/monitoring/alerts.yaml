# Prometheus rules. docs/operations.md has an entry for each alert.
groups:
  - name: privity
    rules:
      - alert: PrivityProcessDown
        expr: up{job=~"privity.*"} == 0
        for: 2m
        labels: { severity: page }
        annotations:
          summary: A Privity process does not answer.
      - alert: PrivityRequestsRefused
        expr: sum(rate(privity_request_seconds_count{status=~"5.."}[5m])) / sum(rate(privity_request_seconds_count[5m])) > 0.02
        for: 2m
        labels: { severity: page }
        annotations:
          summary: More than 2% of requests fail.
      - alert: PrivityBarrierSlow
        expr: histogram_quantile(0.95, sum by (le) (rate(privity_step_seconds_bucket{step="barrier"}[5m]))) > 0.25
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: Requests wait for the permission log.
      - alert: PrivityAccessLagging
        expr: max by (lane) (privity_lag_seconds{lane=~"access|indexer-.*"}) > 120
        for: 5m
        labels: { severity: page }
        annotations:
          summary: Deletes and grants are slow to reach the indexes.
      - alert: PrivityPipelineLagging
        expr: max by (lane) (privity_lag_seconds{lane=~"chunker|embedder|indexer"}) > 1800
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: New documents have waited for half an hour.
      - alert: PrivityPermissionUnreadable
        expr: max(privity_open_dead_letters{topic="permission-changes"}) > 0
        for: 0m
        labels: { severity: page }
        annotations:
          summary: An unreadable permission event has closed something.
      - alert: PrivityDeadLetters
        expr: max(privity_open_dead_letters{topic!="permission-changes"}) > 0
        for: 1h
        labels: { severity: ticket }
        annotations:
          summary: Documents could not be processed.
      - alert: PrivityPurgeStuck
        expr: max(privity_stuck_purges) > 0
        for: 5m
        labels: { severity: page }
        annotations: { summary: "A purged document has not been erased." }
      - alert: PrivityDegraded
        expr: sum by (part) (rate(privity_degraded_replies_total[5m])) > 0.1
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: Replies do without a part.
      - alert: PrivityOverloaded
        expr: sum(rate(privity_request_seconds_count{status="429"}[5m])) > 0.1
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: Requests are turned away.
      - alert: PrivitySourceSilent
        expr: time() - max by (source) (max_over_time(privity_source_published_seconds[30d])) > 86400
        for: 1h
        labels: { severity: ticket }
        annotations:
          summary: A source has published nothing for a day.
      - alert: PrivityCitationWrong
        expr: sum(increase(privity_sampled_citations_total{real="false"}[1h])) > 0
        for: 0m
        labels: { severity: page }
        annotations:
          summary: A sampled citation did not equal its span.
