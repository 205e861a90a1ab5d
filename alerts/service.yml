# Is Sluice itself alive? docs/monitoring.md says how to load, tune and scope these rules.
groups:
  - name: sluice-service
    rules:
      # `up` does not say what a target runs. This remembers each target that has exported our
      # metrics for as long as Prometheus scrapes it, so no rule needs the scrape job's name.
      - record: sluice:target:known
        expr: |
          group without (version) (sluice_start_timestamp_seconds)
          or (max_over_time(sluice:target:known[1h]) and up)

      - alert: SluiceDown
        expr: |
          up == 0 and sluice:target:known
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: Sluice at {{ $labels.instance }} does not answer scrapes.
          description: The process is down or out of reach, or it refuses the scrape's token.
          runbook_url: docs/runbook.md#sluicedown

      # Compares three labels only, so that an upgrade which changes another one pages nobody.
      - alert: SluiceMetricsAbsent
        expr: |
          (
            group by (cluster, namespace, job) (last_over_time(sluice_start_timestamp_seconds[1d]))
            unless on (cluster, namespace, job) sluice_start_timestamp_seconds
          )
          or on () absent(sluice_start_timestamp_seconds)
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: Prometheus has no metrics from Sluice{{ with $labels.job }} (job {{ . }}){{ end }}.
          description: Until they return, no alert about its queues can fire.
          runbook_url: docs/runbook.md#sluicemetricsabsent

      - alert: SluiceNoLeader
        expr: |
          max without (instance, pod) (
            sluice_leader
            unless ignoring (project) sluice_watch_last_success_timestamp_seconds
          ) == 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: No instance of {{ $labels.job }} is the leader.
          description: Every instance is a standby, so no job is accepted or started.
          runbook_url: docs/runbook.md#sluicenoleader

      # A leader whose commits fail is replaced again and again, too briefly for the alert above.
      - alert: SluiceLeaderFlapping
        expr: |
          sum without (instance, pod) (changes(sluice_leader[15m]))
          > 8 # threshold
        labels:
          severity: warning
        annotations:
          summary: The lead of {{ $labels.job }} was taken or lost {{ $value }} times in 15 minutes.
          description: Each change fails the requests under way, and aborts running writes.
          runbook_url: docs/runbook.md#sluiceleaderflapping

      # The age as of the scrape, so that a long scrape interval does not look like a stall.
      - alert: SluiceEngineStalled
        expr: |
          (
            timestamp(sluice_engine_tick_timestamp_seconds) - sluice_engine_tick_timestamp_seconds
            unless sluice_leader == 0
            unless ignoring (project) sluice_watch_last_success_timestamp_seconds
          ) > 30 # threshold
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: The engine at {{ $labels.instance }} last ran {{ $value | humanizeDuration }} ago.
          description: While it stands still, no job starts and no deadline is enforced.
          runbook_url: docs/runbook.md#sluiceenginestalled

      # One cut stays in the window for less than `for`, so it takes several.
      - alert: SluiceBackendThrottled
        expr: |
          sum without (instance, pod) (increase(sluice_backend_limit_cuts_total[10m]))
          > 0 # threshold
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: >-
            The SQL backend of {{ $labels.job }} had its limit cut {{ $value | printf "%.0f" }}
            time(s) in 10 minutes.
          description: Queries keep running out of the memory that they share.
          runbook_url: docs/runbook.md#sluicebackendthrottled

      - alert: SluiceProjectsFolded
        expr: |
          max without (instance, pod) (sluice_folded_projects) > 0 # threshold
        for: 1h
        labels:
          severity: info
        annotations:
          summary: '{{ $value }} project(s) in {{ $labels.region }} are reported together as _other.'
          description: More projects are active than metrics.max_projects allows series for.
          runbook_url: docs/runbook.md#sluiceprojectsfolded
