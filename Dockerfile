FROM python:3.11-slim-bookworm

ENV PIP_NO_CACHE_DIR=1 PYTHONUNBUFFERED=1 SAYSO_HOME=/data XDG_CACHE_HOME=/data/cache

# PyPI's own torch for Linux brings gigabytes of CUDA. Name another index for a GPU.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
RUN pip install --index-url "$TORCH_INDEX" torch==2.13.0

COPY . /source
RUN pip install --constraint /source/constraints.txt '/source[parser]' \
    && useradd --uid 1000 --create-home sayso \
    && install --directory --owner sayso --group sayso --mode 700 /data

USER sayso
WORKDIR /home/sayso
VOLUME /data
EXPOSE 8000
CMD ["sayso", "serve", "--host", "0.0.0.0"]
