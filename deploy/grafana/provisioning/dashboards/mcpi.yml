apiVersion: 1
providers:
  - name: mcpi
    type: file
    options:
      path: /etc/grafana/dashboards
