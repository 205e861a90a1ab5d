# Do jobs wait too long, or leave a pool without having run?
groups:
  - name: sluice-waits
    rules:
      # For 15 minutes the queue was never empty and no start was counted. A counter that was born
      # in that time counts whole. A timeout that is unknown does not silence the alert.
      - alert: SluiceQueueStalled
        expr: |
          max without (instance, pod) (sluice_oldest_pending_age_seconds{priority="interactive"})
          and min without (instance, pod) (min_over_time(sluice_oldest_pending_age_seconds[15m])) > 0
          and max without (instance, pod) (
            last_over_time(sluice_oldest_pending_age_seconds[5m] offset 15m)
          ) > 0
          and sum without (instance, pod) (
            (sluice_jobs_started_total unless last_over_time(sluice_jobs_started_total[5m] offset 15m))
            or increase(sluice_jobs_started_total[15m])
          ) == 0
          unless max without (instance, pod) (max_over_time(sluice_queue_timeout_used_ratio[5m]))
            <= 0.5 # threshold
        labels:
          severity: critical
        annotations:
          summary: >-
            No interactive job has started in pool {{ $labels.pool }} ({{ $labels.region }}) for 15
            minutes; the oldest has waited {{ $value | humanizeDuration }}.
          description: Unless a place frees, the waiting jobs time out.
          runbook_url: docs/runbook.md#sluicequeuestalled

      - alert: SluiceQueueTimeoutNear
        expr: |
          max without (instance, pod) (sluice_queue_timeout_used_ratio) > 0.8 # threshold
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: >-
            A waiting {{ $labels.priority }} job in pool {{ $labels.pool }} ({{ $labels.region }})
            has used {{ $value | humanizePercentage }} of its queue timeout.
          description: At 100% it fails without having run.
          runbook_url: docs/runbook.md#sluicequeuetimeoutnear

      # Counts what a counter is born with, as SluiceQueueFull does: deadlines pass in downtime too.
      - alert: SluiceJobsTimingOut
        expr: |
          sum without (instance, pod, reason) (
            (
              sluice_jobs_dropped_total{reason="queue_timeout"} > 0
              and ignoring (region, pool_type, pool, priority, reason, version)
                time() - sluice_start_timestamp_seconds < 600
            ) or (
              sluice_jobs_dropped_total{reason="queue_timeout"}
              unless sluice_jobs_dropped_total offset 10m
              unless ignoring (region, pool_type, pool, priority, reason, version)
                (sluice_start_timestamp_seconds unless sluice_start_timestamp_seconds offset 10m)
            ) or increase(sluice_jobs_dropped_total{reason="queue_timeout"}[10m])
          ) > 0 # threshold
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ $value | printf "%.0f" }} {{ $labels.priority }} job(s) timed out in the queue of pool
            {{ $labels.pool }} ({{ $labels.region }}) in 10 minutes.
          description: They failed without having run.
          runbook_url: docs/runbook.md#sluicejobstimingout

      # A pool may be born with a refusal, so a series that is new counts whole. One burst stays in
      # the window for less than `for`.
      - alert: SluiceAdmissionDenied
        expr: |
          sum without (instance, pod, reason) (
            (
              sluice_jobs_rejected_total{reason="admission_denied"}
              unless last_over_time(sluice_jobs_rejected_total[1m] offset 10m)
            ) or increase(sluice_jobs_rejected_total{reason="admission_denied"}[10m])
          ) / sum without (instance, pod) (
            (sluice_jobs_submitted_total unless last_over_time(sluice_jobs_submitted_total[1m] offset 10m))
            or increase(sluice_jobs_submitted_total[10m])
          ) > 0.05 # threshold
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: >-
            Pool {{ $labels.pool }} ({{ $labels.region }}) refuses {{ $value | humanizePercentage }}
            of its {{ $labels.priority }} jobs with ADMISSION_DENIED.
          description: They cannot start at once, and may not wait.
          runbook_url: docs/runbook.md#sluiceadmissiondenied

      # The share of interactive waits over 60 s. Sources write that bucket as 60 or as 60.0.
      - record: sluice:slow_interactive_waits:ratio_rate5m
        expr: |
          1 - sum without (instance, pod, outcome, le) (
            rate(sluice_queue_wait_seconds_bucket{priority="interactive", le=~"60|60\\.0"}[5m])
          ) / sum without (instance, pod, outcome) (
            rate(sluice_queue_wait_seconds_count{priority="interactive"}[5m]) > 0
          )
      - record: sluice:slow_interactive_waits:ratio_rate1h
        expr: |
          1 - sum without (instance, pod, outcome, le) (
            rate(sluice_queue_wait_seconds_bucket{priority="interactive", le=~"60|60\\.0"}[1h])
          ) / sum without (instance, pod, outcome) (
            rate(sluice_queue_wait_seconds_count{priority="interactive"}[1h]) > 0
          )

      # The objective is 99% within a minute. At 14.4 times that 1%, an hour spends 2% of 30 days.
      - alert: SluiceWaitBudgetBurn
        expr: |
          sluice:slow_interactive_waits:ratio_rate1h > 0.144 # threshold
          and sluice:slow_interactive_waits:ratio_rate5m > 0.144 # threshold
          and sum without (instance, pod, outcome) (
            increase(sluice_queue_wait_seconds_count{priority="interactive"}[1h])
          ) >= 100
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: >-
            In the last hour, {{ $value | humanizePercentage }} of the interactive jobs in pool
            {{ $labels.pool }} ({{ $labels.region }}) waited over a minute.
          description: The objective is 1%, and the slow waits go on.
          runbook_url: docs/runbook.md#sluicewaitbudgetburn

      - alert: SluiceInteractiveWaitHigh
        expr: |
          max without (instance, pod) (sluice_oldest_pending_age_seconds{priority="interactive"})
          > 300 # threshold
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: >-
            An interactive job in pool {{ $labels.pool }} ({{ $labels.region }}) has waited
            {{ $value | humanizeDuration }}.
          description: Someone is probably waiting for its answer.
          runbook_url: docs/runbook.md#sluiceinteractivewaithigh

      - alert: SluiceBatchStarved
        expr: |
          max without (instance, pod) (sluice_pending_jobs{priority="batch"}) > 0 # threshold
          and max without (instance, pod) (sluice_running_jobs{priority="batch"}) == 0
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ $value }} batch job(s) wait in pool {{ $labels.pool }} ({{ $labels.region }}), and
            none runs.
          description: Interactive jobs take every place, or the pool has none.
          runbook_url: docs/runbook.md#sluicebatchstarved
