FROM node:26-slim AS base
ARG LABEL=plain
ENV LABEL=$LABEL \
    PATH=/srv/app/bin:$PATH
WORKDIR /srv
WORKDIR app
COPY . .

FROM base
CMD ["node", "api.cjs"]
