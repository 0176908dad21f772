apiVersion: 1
datasources:
  - name: Prometheus
    type: prometheus
    uid: mcpi-prometheus # The dashboard names it, since provisioning fills in no variables.
    access: proxy
    url: http://prometheus:9090
    isDefault: true
    jsonData:
      timeInterval: 5s
