# A server with PostgreSQL, Prometheus and Grafana. It reads its passwords and settings from `.env`
# in this folder: see docs/deploying.md.
name: ravelin

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  # Unlike the default driver, this one rotates its files.
  logging: { driver: local }

services:
  server:
    <<: *service
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      # For Prometheus. The port is not published.
      RAVELIN_ADMIN: 0.0.0.0:27501
      RAVELIN_DATABASE: postgres://ravelin@postgres/ravelin
      PGPASSWORD: &database-password ${POSTGRES_PASSWORD:?set it in deploy/.env}
      # Passed on where `.env` sets them.
      RAVELIN_ADMINS:
      RAVELIN_ALLOW:
      RAVELIN_DIFFICULTY:
      RAVELIN_FRIENDLY_FIRE:
      RAVELIN_IDLE_KICK:
      RAVELIN_LEVEL:
      RAVELIN_LOAD_TEST_KEY:
      RAVELIN_LOG_FORMAT:
      RAVELIN_MAX_PER_ADDRESS:
      RAVELIN_MAX_PLAYERS:
      RAVELIN_MONSTERS:
      RAVELIN_NAME:
      RAVELIN_PASSWORD:
      RAVELIN_ROTATION:
      RAVELIN_SEED:
      RAVELIN_THREADS:
    # IPv4 only: Docker would proxy IPv6, and all those players would seem to share one address.
    ports:
      - 0.0.0.0:${GAME_PORT:-27500}:27500/tcp
      - 0.0.0.0:${GAME_PORT:-27500}:27500/udp
    networks: [players, database, metrics]
    volumes: ["server:/data"]
    # The server can start without the database. This makes it stop first, so that it can save.
    depends_on: [postgres]
    # For the console, through `docker compose attach`.
    stdin_open: true
    init: true
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]

  postgres:
    <<: *service
    image: postgres:17-alpine
    environment:
      POSTGRES_USER: ravelin
      POSTGRES_PASSWORD: *database-password
    networks: [database]
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=ravelin]
      interval: 15s

  prometheus:
    <<: *service
    image: prom/prometheus:v3.5.0
    command:
      - --config.file=/etc/prometheus/prometheus.yaml
      - --storage.tsdb.path=/prometheus
      - --storage.tsdb.retention.time=30d
    networks: [metrics]
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - prometheus:/prometheus
    read_only: true
    cap_drop: [ALL]

  grafana:
    <<: *service
    image: grafana/grafana:12.3.1
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in deploy/.env}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/ravelin.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    ports: ["127.0.0.1:${GRAFANA_PORT:-3000}:3000"]
    networks: [browser, metrics]
    volumes:
      - ./grafana/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./grafana/provisioning/datasources:/etc/grafana/provisioning/datasources:ro
      - ./grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    cap_drop: [ALL]

# A port can be published only through a network that is not internal.
networks:
  players:
  browser:
  database: { internal: true }
  metrics: { internal: true }

volumes:
  server:
  postgres:
  prometheus:
  grafana:
