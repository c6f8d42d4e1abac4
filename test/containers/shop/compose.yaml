services:
  files:
    image: weft-test/files
    command: [sh, -c, 'sleep 3; cp /run/secrets/motto /site/motto; exec httpd -f -p 80 -h /site']
    volumes: ['./site:/site']
    secrets: [motto]
    healthcheck: { test: 'test -e /site/motto', interval: 2s }
    networks: { default: { aliases: [cdn] } }
    cap_add: [NET_ADMIN]
  migrate:
    build: .
    command: node migrate.cjs
    volumes: ['state:/state']
    depends_on: { files: { condition: service_healthy } }
  api:
    build: { context: ., args: { LABEL: built } }
    env_file: api.env
    environment: { PRICE: '$$5', REGION: '${REGION:-north}' }
    deploy: { replicas: 2 }
    volumes: ['state:/state']
    restart: always
    depends_on: { migrate: { condition: service_completed_successfully } }
  front:
    build: .
    ports: ['8080:3000']
    volumes: ['state:/state']
    depends_on: [api]
volumes:
  state:
secrets:
  motto: { file: motto.txt }
