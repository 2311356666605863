# Settings and secrets come from .env, beside this file. Start from env.example.
name: courselight

x-confined: &confined
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local  # rotates

x-courselight: &courselight
  <<: *confined
  build:
    context: ..
    dockerfile: docker/Dockerfile
  init: true
  tmpfs: [/tmp]
  networks: [front, back]
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}
  environment:
    COURSELIGHT_PUBLIC_URL: https://${DOMAIN:?see env.example}
    COURSELIGHT_SECRET: ${COURSELIGHT_SECRET:?see env.example}
    COURSELIGHT_DATABASE_URL: postgresql://courselight:${POSTGRES_PASSWORD:?see env.example}@postgres:5432/courselight
    COURSELIGHT_BROKER_URL: redis://:${REDIS_PASSWORD:?see env.example}@redis:6379/0
    # Passed on if .env has them.
    COURSELIGHT_METRICS_TOKEN:
    COURSELIGHT_REFRESH_MINUTES:
    COURSELIGHT_SMTP_HOST:
    COURSELIGHT_SMTP_PORT:
    COURSELIGHT_SMTP_USER:
    COURSELIGHT_SMTP_PASSWORD:
    COURSELIGHT_MAIL_FROM:

x-web: &web
  <<: *courselight
  command: [courselight, web]
  healthcheck:
    test: [CMD, courselight, ready, web]

services:
  web-1: *web
  web-2: *web

  worker:
    <<: *courselight
    command: [courselight, worker]
    healthcheck:
      test: [CMD, courselight, ready, quick-worker, sync-worker, analysis-worker, slow-worker]

  scheduler:
    <<: *courselight
    command: [courselight, scheduler]
    healthcheck:
      test: [CMD, courselight, ready, scheduler]

  postgres:
    <<: *confined
    image: postgres:17-bookworm
    user: postgres
    # By default its log quotes the statement and the row of each error.
    command: [postgres, -c, log_error_verbosity=terse, -c, log_min_error_statement=panic, -c, max_connections=200]
    environment:
      POSTGRES_USER: courselight
      POSTGRES_DB: courselight
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?see env.example}
    volumes: ["postgres:/var/lib/postgresql/data"]
    tmpfs: [/tmp, "/var/run/postgresql:mode=1777"]
    shm_size: 256m
    networks: [back]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, courselight]
      interval: 5s
      start_period: 1m

  redis:
    <<: *confined
    image: redis:7.2-alpine
    user: redis
    # It only wakes workers, so it keeps nothing.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?see env.example}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?see env.example}
    networks: [back]
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 5s

  caddy:
    <<: *confined
    image: caddy:2-alpine
    # The second lets it read a key that belongs to a user of the host.
    cap_add: [NET_BIND_SERVICE, DAC_OVERRIDE]
    command: [caddy, run, --config, /etc/caddy/Caddyfile]
    environment:
      DOMAIN: ${DOMAIN:?see env.example}
      TLS: ${TLS:?see env.example}
      UPSTREAMS: web-1:8000 web-2:8000
    ports: ["80:80", "443:443"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - ./certificates:/certificates:ro
      - caddy:/data
    tmpfs: [/config]
    networks: [front]
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "443"]

networks:
  front:
  back:
    internal: true

volumes:
  postgres:
  caddy:
