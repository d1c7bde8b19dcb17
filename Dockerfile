FROM python:3.14-slim
# Without a GPU, https://download.pytorch.org/whl/cpu saves some gigabytes.
ARG TORCH_INDEX=https://pypi.org/simple
COPY . /source
# The compiler is for pocketsphinx, which has no wheel for this Python.
RUN apt-get update && apt-get install -y --no-install-recommends gcc libc6-dev \
    && pip install --no-cache-dir --extra-index-url "$TORCH_INDEX" --constraint /source/requirements.lock /source \
    && apt-get purge -y --auto-remove gcc libc6-dev \
    && rm -rf /source /var/lib/apt/lists/* \
    && useradd --create-home bnsite \
    && install -d -o bnsite /data /media /home/bnsite/.cache
USER bnsite
ENV BNSITE_DATA=/data
ENTRYPOINT ["bnsite"]
CMD ["serve", "--host", "0.0.0.0"]
