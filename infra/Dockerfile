# The generator's image. Build it from the repository's root:
#   docker build --platform linux/amd64 --file infra/Dockerfile --target cuda .
# Everything that a job needs is inside, so a job downloads nothing.

FROM golang:1.27-bookworm AS program
WORKDIR /source
COPY . .
RUN go build -trimpath -o /usr/local/bin/gestalt ./cmd/gestalt

FROM node:26-bookworm AS cpu-assets
COPY --from=program /usr/local/bin/gestalt /usr/local/bin/
ENV GESTALT_CACHE=/opt/gestalt
RUN gestalt fetch

FROM cpu-assets AS cuda-assets
RUN apt-get update && apt-get install -y --no-install-recommends python3-pip && gestalt fetch --device cuda

FROM debian:bookworm-slim AS cpu
COPY --from=program /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=program /usr/local/bin/gestalt /usr/local/bin/
COPY --from=cpu-assets /opt/gestalt /opt/gestalt
ENV GESTALT_CACHE=/opt/gestalt GESTALT_HOME=/tmp/home
USER nobody
ENTRYPOINT ["gestalt"]

# This one also runs --device cpu, for when no GPU can be had.
FROM nvidia/cuda:13.0.1-cudnn-runtime-ubuntu24.04 AS cuda
COPY --from=program /usr/local/bin/gestalt /usr/local/bin/
COPY --from=cuda-assets /opt/gestalt /opt/gestalt
ENV GESTALT_CACHE=/opt/gestalt GESTALT_HOME=/tmp/home
USER nobody
ENTRYPOINT ["gestalt"]
