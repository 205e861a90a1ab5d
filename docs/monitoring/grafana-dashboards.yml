apiVersion: 1
providers:
  - name: sluice
    folder: Sluice
    type: file
    options:
      path: /var/lib/grafana/dashboards/sluice
