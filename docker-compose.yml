# See docs/deployment.md. Settings go in a file named .env beside this one.
name: labelapp

x-labelapp: &labelapp
  build: .
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://labelapp@postgres/labelapp
    # Apart from the URL, so that it may hold any character.
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?Put a POSTGRES_PASSWORD of your own in .env}
    REDIS_URL: redis://redis/0
    LABELAPP_URL: ${LABELAPP_URL:-}
    LABELAPP_PORT: ${LABELAPP_PORT:-8000}
    LABELAPP_SECRET_KEY: ${LABELAPP_SECRET_KEY:-}
    LABELAPP_LOG_LEVEL: ${LABELAPP_LOG_LEVEL:-}
    LABELAPP_LOG_FORMAT: ${LABELAPP_LOG_FORMAT:-}
    LABELAPP_WEB_WORKERS: ${LABELAPP_WEB_WORKERS:-}
    LABELAPP_WEB_THREADS: ${LABELAPP_WEB_THREADS:-}
    LABELAPP_API_RATE: ${LABELAPP_API_RATE:-}
    LABELAPP_JOB_WORKERS: ${LABELAPP_JOB_WORKERS:-}
    LABELAPP_MODEL_WORKERS: ${LABELAPP_MODEL_WORKERS:-}
  volumes:
    - home:/data
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  web:
    <<: *labelapp
    command: [labelapp, serve, web, --host, 0.0.0.0]
    ports:
      - ${LABELAPP_HOST:-127.0.0.1}:${LABELAPP_PORT:-8000}:${LABELAPP_PORT:-8000}
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from urllib.request import urlopen; urlopen("http://127.0.0.1:${LABELAPP_PORT:-8000}/healthz")
      interval: 10s
      start_period: 60s

  worker:
    <<: *labelapp
    command: [labelapp, serve, worker]

  model-worker:
    <<: *labelapp
    command: [labelapp, serve, model-worker]

  beat:
    <<: *labelapp
    command: [labelapp, serve, beat]

  postgres:
    image: postgres:17
    restart: unless-stopped
    command: [postgres, --max_connections=200, --shared_buffers=256MB, --work_mem=16MB, --jit=off]
    shm_size: 256m
    environment:
      POSTGRES_USER: labelapp
      POSTGRES_PASSWORD: *password
      POSTGRES_INITDB_ARGS: --data-checksums
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which the temporary server of a first start does not offer.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=labelapp]
      interval: 2s
      retries: 60

  redis:
    image: redis:8
    restart: unless-stopped
    # Nothing is saved: jobs are kept in Postgres, and lost messages are sent again.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 30

volumes:
  home:
  postgres:
