FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o /out/workbench ./cmd/workbench && mkdir /out/data /out/tmp

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/workbench /workbench
COPY --from=build --chown=65532:65532 /out/data /data
# An upload is kept here until its import ends.
COPY --from=build --chown=65532:65532 /out/tmp /tmp
USER 65532:65532

# The volume is the user's home. It holds the workspace, ksql-workbench, and
# beside it the token, in .config.
VOLUME /data
WORKDIR /data
ENV HOME=/data WORKBENCH_LISTEN=0.0.0.0:7088 WORKBENCH_NO_BROWSER=true
EXPOSE 7088
ENTRYPOINT ["/workbench"]
