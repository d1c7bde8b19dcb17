# A newsroom on one host. docs/deployment.md explains it.
x-bnsite: &bnsite
  build: .
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://bnsite:${POSTGRES_PASSWORD:?set it in .env}@postgres/bnsite
    REDIS_URL: redis://redis
    BNSITE_MEDIA: /media
    BNSITE_SECRET_KEY: ${BNSITE_SECRET_KEY:?set it in .env}
    BNSITE_URL: ${BNSITE_URL:-}
    # A proxy on this host reaches the site from the network's gateway.
    FORWARDED_ALLOW_IPS: ${BNSITE_NETWORK:-172.29.77}.1
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}

services:
  web:
    <<: *bnsite
    command: serve --host 0.0.0.0 --no-worker --no-demo
    ports: ["127.0.0.1:8000:8000"]
    volumes: [data:/data, media:/media, models:/home/bnsite/.cache]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://localhost:8000/health/')"]
      start_period: 60s

  worker:
    <<: *bnsite
    command: worker
    volumes: [media:/media, models:/home/bnsite/.cache]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: bnsite
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, -h, localhost, -U, bnsite]
      interval: 3s

  redis:
    image: redis:8
    restart: unless-stopped

networks:
  default:
    ipam:
      config:
        - subnet: ${BNSITE_NETWORK:-172.29.77}.0/24
          gateway: ${BNSITE_NETWORK:-172.29.77}.1

volumes:
  data:
  media:
  models:
  postgres:
