# From the repository's root: docker build --file docker/Dockerfile --tag courselight .
FROM python:3.11-slim-bookworm AS build
ENV PATH=/opt/courselight/bin:$PATH PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source
COPY requirements.lock ./
# PyPI's torch brings gigabytes of CUDA. Nothing else is taken from PyTorch's index.
RUN python -m venv /opt/courselight \
    && pip install --no-cache-dir --constraint requirements.lock --no-deps \
        --index-url https://download.pytorch.org/whl/cpu torch \
    && rm -rf /opt/courselight/lib/python3.11/site-packages/torch/include \
        /opt/courselight/lib/python3.11/site-packages/torch/test
COPY pyproject.toml README.md LICENSE ./
COPY courselight courselight
RUN pip install --no-cache-dir --constraint requirements.lock .

FROM python:3.11-slim-bookworm
# LightGBM needs OpenMP. Debian keeps only the newest version of a package, so a pin would break.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /var/lib/courselight courselight \
    && install --directory --owner courselight --group courselight --mode 700 /var/lib/courselight
COPY --from=build /opt/courselight /opt/courselight
# A large upload passes through TMPDIR, and under a read-only root /tmp is memory.
ENV PATH=/opt/courselight/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    TMPDIR=/var/lib/courselight \
    COURSELIGHT_DATA_DIR=/var/lib/courselight \
    COURSELIGHT_HOST=0.0.0.0
USER 10001:10001
WORKDIR /var/lib/courselight
VOLUME /var/lib/courselight
EXPOSE 8000
HEALTHCHECK --timeout=15s --start-period=2m CMD ["courselight", "ready"]
CMD ["courselight", "serve"]
