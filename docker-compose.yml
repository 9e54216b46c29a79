# Postgres, Redis, the server and a worker. docs/operations.md lists what .env must hold.

x-iffy: &iffy
  build: .
  restart: unless-stopped
  # iffy takes up to 25 s to finish the jobs that it has begun.
  stop_grace_period: 30s
  environment:
    DATABASE_URL: postgres://iffy@postgres/iffy
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env, to the output of openssl rand -hex 24}
    REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env, to the output of openssl rand -hex 24}@redis
    APP_ID: ${APP_ID:-}
    PRIVATE_KEY: ${PRIVATE_KEY:-}
    WEBHOOK_SECRET: ${WEBHOOK_SECRET:-}
    GITHUB_CLIENT_ID: ${GITHUB_CLIENT_ID:-}
    GITHUB_CLIENT_SECRET: ${GITHUB_CLIENT_SECRET:-}
    GITHUB_API_URL: ${GITHUB_API_URL:-}
    IFFY_PUBLIC_URL: ${IFFY_PUBLIC_URL:-}
    IFFY_POLL_SECONDS: ${IFFY_POLL_SECONDS:-}
    LOG_LEVEL: ${LOG_LEVEL:-}
  volumes:
    # Holds the credentials that the set-up page saves.
    - iffy:/data
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

services:
  server:
    <<: *iffy
    command: [serve, --no-workers]
    ports:
      - ${IFFY_PUBLISH:-127.0.0.1:3000}:3000

  worker:
    <<: *iffy
    command: [worker, --port, "3000"]

  postgres:
    image: postgres:15
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: iffy
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that sets up a new database listens on a socket only.
      test: [CMD, pg_isready, --host, localhost, --username, iffy]
      interval: 2s
      retries: 60

  redis:
    image: redis:7
    restart: unless-stopped
    # A job is on disk before its webhook is acknowledged, and is never evicted.
    command: --requirepass "${REDIS_PASSWORD}" --appendonly yes --appendfsync always --maxmemory-policy noeviction
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    volumes:
      - redis:/data
    healthcheck:
      test: redis-cli ping | grep -q PONG
      interval: 2s
      retries: 60

volumes:
  iffy:
  postgres:
  redis:
