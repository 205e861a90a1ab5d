global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - ../../alerts/*.yml # relative to this file

alerting:
  alertmanagers:
    - static_configs:
        - targets: [127.0.0.1:9093]

scrape_configs:
  - job_name: sluice # any name, and one for each deployment
    static_configs:
      - targets: [127.0.0.1:9470]
