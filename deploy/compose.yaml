# The server on this host's GPUs, with Prometheus and Grafana:
#
#   docker compose -f deploy/compose.yaml up --build
name: mcpi

services:
  mcpi:
    image: mcpi
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    # With --device gpu, broken passthrough stops the server instead of quietly using the CPU.
    command: [--device, gpu]
    environment:
      MCPI_ALLOW_UNAUTHENTICATED: "true" # Ports are published on loopback alone.
    ports: ["127.0.0.1:31415:31415"]
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: all, capabilities: [gpu]}
    read_only: true
    cap_drop: [ALL]
    restart: unless-stopped
    stop_grace_period: 15s

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - prometheus:/prometheus
    restart: unless-stopped

  grafana:
    image: grafana/grafana:12.1.0
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/mcpi.json
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./grafana/provisioning:/etc/grafana/provisioning:ro
      - ./grafana/dashboards:/etc/grafana/dashboards:ro
    depends_on: [prometheus]
    restart: unless-stopped

volumes:
  prometheus:
