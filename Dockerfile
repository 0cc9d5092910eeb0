# Pagelift on a CPU, or on any stack that poses as CUDA. The base image's torch is kept.
# docs/accelerators.md has the build and run lines for each platform.
ARG BASE=python:3.12-slim
# hadolint ignore=DL3006
FROM ${BASE}

# Where torch comes from if the base has none. For NVIDIA, end it in cu130, or in cu126 for a V100.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
ENV PIP_BREAK_SYSTEM_PACKAGES=1 PIP_ROOT_USER_ACTION=ignore
RUN python3 -m pip show --quiet torch \
    || python3 -m pip install --no-cache-dir --index-url "${TORCH_INDEX}" "torch>=2.6"

COPY . /opt/pagelift
RUN /opt/pagelift/scripts/install-keeping-torch

# A model's name bakes its weights and the OCR's into the image, and makes it the default.
ARG MODEL=""
ARG HF_ENDPOINT=https://huggingface.co
ENV HF_HOME=/opt/models PAGELIFT_MODEL=${MODEL}
RUN if [ -n "${MODEL}" ]; then pagelift download; fi

WORKDIR /data
ENV PAGELIFT_DATA_DIR=/data/jobs
EXPOSE 8000
HEALTHCHECK --start-period=10m CMD ["python3", "/opt/pagelift/scripts/healthcheck"]
ENTRYPOINT ["pagelift"]
CMD ["serve", "--host", "0.0.0.0"]
