FROM python:3.11-slim
# Without a GPU, https://download.pytorch.org/whl/cpu saves some gigabytes.
ARG TORCH_INDEX=https://pypi.org/simple
COPY . /source
RUN pip install --no-cache-dir --extra-index-url "$TORCH_INDEX" --constraint /source/requirements.lock /source \
    && rm -rf /source \
    && useradd --create-home bnsite \
    && install -d -o bnsite /data /media /home/bnsite/.cache
USER bnsite
ENV BNSITE_DATA=/data
ENTRYPOINT ["bnsite"]
CMD ["serve", "--host", "0.0.0.0"]
