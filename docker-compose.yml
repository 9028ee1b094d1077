# Put SAYSO_URL and POSTGRES_PASSWORD in .env first. See docs/operator.md.
name: sayso

x-service: &service
  restart: unless-stopped
  logging:
    driver: local

x-health: &health
  interval: 30s
  timeout: 20s
  start_period: 60s
  start_interval: 3s

x-sayso: &sayso
  <<: *service
  image: sayso
  pull_policy: never
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  mem_limit: 2g
  env_file:
    - path: .env
      required: false
  environment:
    SAYSO_URL: ${SAYSO_URL:?set it in .env, such as https://sayso.example.org}
    DATABASE_URL: postgres://sayso@db/sayso
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?set it in .env to a long random word}
    SAYSO_BROKER_URL: redis://redis:6379/0
    # The web service publishes no port, so only containers can reach it.
    SAYSO_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
    GUNICORN_CMD_ARGS: --bind=0.0.0.0:8000
  volumes:
    - data:/data
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

services:
  migrate:
    <<: *sayso
    build: .
    pull_policy: build
    command: sayso migrate
    restart: "no"
    depends_on:
      db:
        condition: service_healthy

  web:
    <<: *sayso
    command: gunicorn --config=python:sayso_site.web
    healthcheck:
      <<: *health
      test: python -c "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/health/')"

  quick:
    <<: *sayso
    command: >-
      celery --app=sayso_site.celery worker --queues=quick --hostname=quick@%h --concurrency=3
      --without-gossip --without-mingle --without-heartbeat
    healthcheck:
      <<: *health
      test: celery --app=sayso_site.celery inspect ping --timeout=10 --destination=quick@$$(hostname)

  # Language and parser work. Each process may hold a model of its own.
  slow:
    <<: *sayso
    command: >-
      celery --app=sayso_site.celery worker --queues=slow --hostname=slow@%h
      --concurrency=${SAYSO_SLOW_PROCESSES:-2} --without-gossip --without-mingle --without-heartbeat
    mem_limit: ${SAYSO_SLOW_MEMORY:-8g}
    cpu_shares: 128
    healthcheck:
      <<: *health
      test: celery --app=sayso_site.celery inspect ping --timeout=10 --destination=slow@$$(hostname)

  beat:
    <<: *sayso
    command: celery --app=sayso_site.celery beat
    healthcheck:
      <<: *health
      test: find "$$SAYSO_HOME/run/beat.alive" -mmin -1 | grep -q .

  db:
    <<: *service
    image: postgres:15
    shm_size: 256m
    environment:
      POSTGRES_USER: sayso
      POSTGRES_PASSWORD: *password
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      <<: *health
      test: pg_isready --host=127.0.0.1 --username=sayso

  # It holds nothing but prompts, so it keeps nothing.
  redis:
    <<: *service
    image: redis:7
    command: redis-server --save "" --appendonly no
    mem_limit: 256m
    healthcheck:
      <<: *health
      test: redis-cli ping

  proxy:
    <<: *service
    image: caddy:2.11
    command: caddy run --config deploy/Caddyfile
    working_dir: /etc/sayso
    mem_limit: 1g
    environment:
      SAYSO_URL: ${SAYSO_URL}
    ports: ["80:80", "443:443"]
    volumes:
      - ./deploy:/etc/sayso/deploy:ro
      - certificates:/data
    depends_on:
      web:
        condition: service_healthy
    healthcheck:
      <<: *health
      test: wget --quiet --output-document=- http://127.0.0.1:8080/

volumes:
  data:
  database:
  certificates:
