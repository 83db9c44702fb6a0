# From the root of a checkout, or of the Linux server archive:
#     docker build -f deploy/Dockerfile -t ravelin-server .

FROM rust:1.95-slim-bookworm AS build
WORKDIR /source
COPY . .
# An archive has the program and no source.
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/source/target \
    if [ -f Cargo.toml ]; then \
        cargo build --locked --release -p ravelin-server \
        && install -s target/release/ravelin-server /ravelin-server; \
    else \
        install -s ravelin-server /ravelin-server; \
    fi

FROM debian:bookworm-slim
# A new named volume takes this folder's owner.
RUN groupadd --gid 10001 ravelin \
    && useradd --no-log-init --uid 10001 --gid 10001 --home-dir /data --shell /usr/sbin/nologin ravelin \
    && install -d -o 10001 -g 10001 -m 700 /data
COPY LICENSE-APACHE LICENSE-MIT /usr/share/doc/ravelin/
COPY --from=build /ravelin-server /usr/local/bin/

# By number, so that Kubernetes can tell that it is not root.
USER 10001:10001
ENV RAVELIN_DATA=/data
WORKDIR /data
VOLUME /data
EXPOSE 27500/tcp 27500/udp
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s CMD ["ravelin-server", "health"]
ENTRYPOINT ["ravelin-server"]
