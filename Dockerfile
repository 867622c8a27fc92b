FROM python:3.13-slim

# LightGBM needs OpenMP.
RUN apt-get update && apt-get install -y --no-install-recommends libgomp1 && rm -rf /var/lib/apt/lists/*
COPY . /source
RUN pip install --no-cache-dir "/source[postgresql,spss]" && rm -rf /source \
    && useradd --create-home techlens && install -d -o techlens -m 700 /data

USER techlens
ENV TECHLENS_DATA=/data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["techlens"]
CMD ["serve", "--host", "0.0.0.0"]
