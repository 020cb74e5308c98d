# From the repository's root: docker build -f infra/deploy/Dockerfile -t privity .
# For a GPU, add --build-arg EXTRAS='[cuda]'.
FROM python:3.11-slim-bookworm AS build
ARG EXTRAS=""
WORKDIR /source
COPY . .
RUN python -m venv /opt/privity \
    && /opt/privity/bin/pip install --no-cache-dir --constraint constraints.txt ".${EXTRAS}"

FROM python:3.11-slim-bookworm
# LibreOffice reads .doc and .rtf. It follows Debian's security updates, so it is not pinned.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libreoffice-writer-nogui \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home privity \
    && install -d -o privity /var/lib/privity /var/lib/privity/blobs /var/cache/privity
COPY --from=build /opt/privity /opt/privity
ENV PATH=/opt/privity/bin:$PATH \
    PRIVITY_HOME=/var/lib/privity \
    PRIVITY_CACHE=/var/cache/privity
USER 10001
# The default models are built in, so that a container starts without a model hub.
RUN python -c "from infra.models.prepare import prepare; from infra.models.source import *; from pathlib import Path; \
[prepare(ModelSource(name, Path('/var/cache/privity')), print) for name in (DEFAULT_EMBEDDER, DEFAULT_RERANKER)]"
ENTRYPOINT ["privity"]
CMD ["serve", "--host", "0.0.0.0"]
