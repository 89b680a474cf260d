LINT_VERSION  := v2.15.0
GOLANGCI_LINT ?= .tools/golangci-lint-$(LINT_VERSION)/golangci-lint
FUZZTIME      ?= 10s
GENERATED     := web/templates web/static
INTEGRATION   := cmd/workbench/internal/integration
VERSION       ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo development)
DIST          ?= dist
PLATFORMS     ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

.DEFAULT_GOAL := help
.PHONY: help build run test race crash fuzz bench quick-limits bench-packages lint generate check-generated e2e integration kafka-jars soak deployment test-ksqldb dist image clean

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  %-16s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build ./workbench, a static binary (needs only Go)
	CGO_ENABLED=0 go build -trimpath -o workbench ./cmd/workbench

run: ## Start the workbench from source
	go run ./cmd/workbench

test: ## Run the Go tests
	go test ./...

# The detector needs cgo. The tag keeps Pebble on the zstd that the product has, and spares compiling C's.
race: ## Run the race detector on each package that starts a goroutine or imports sync
	CGO_ENABLED=1 go test -race -vet off -tags pebblegozstd $$(go list ./... | sed 's/^ksqlworkbench/./' | while read -r dir; do \
		grep -qE '^\s*go |\.Go\(|AfterFunc\(|"sync(/atomic)?"' "$$dir"/*.go && echo "$$dir"; done)

crash: ## Kill the engine 50 times while it takes rows, and check that none is lost
	go test ./ksql/engine -count 1 -run '^TestKill$$' -v -kills 50

fuzz: ## Run each fuzzer for FUZZTIME (10s)
	@grep -rEo --include '*_test.go' '^func Fuzz\w+' cmd ksql notebooks server | while IFS=': ' read -r file _ name; do \
		echo "$$name"; go test "./$${file%/*}" -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) || exit 1; \
	done

bench: build web/node_modules .tools/kafka .tools/streams ## Measure the binary beside Kafka Streams; ONLY=NAME… picks (needs Linux, Java 17, Maven and Chromium)
	go run ./bench $(ONLY)

quick-limits: build ## Try the quickest inputs of bench ONLY=limits (needs Linux)
	go test ./bench -count 1 -tags integration

bench-packages: ## Run the Go benchmarks of each package
	go test -p 1 -run '^$$' -bench . -benchmem ./...

lint: $(GOLANGCI_LINT) web/node_modules ## Check go.mod, and run golangci-lint, tsc and Biome
	go mod tidy -diff
	$(GOLANGCI_LINT) run
	cd web && npm run check

generate: web/node_modules ## Regenerate the templ code and the browser bundle
	go tool templ generate -path web/templates
	cd web && npm run build

check-generated: ## Regenerate, and fail if that changed anything
	@before=$$(mktemp -d) && trap 'rm -rf "$$before"' EXIT && cp -R $(GENERATED) "$$before" && \
	$(MAKE) --no-print-directory generate && \
	for dir in $(GENERATED); do \
		diff -rq "$$before/$${dir##*/}" "$$dir" || { echo "$$dir was stale: commit what 'make generate' wrote"; exit 1; }; \
	done

e2e: build web/node_modules ## Run the browser tests (needs Chromium)
	cd web && WORKBENCH_BINARY="$(CURDIR)/workbench" npm run e2e

integration: build $(if $(KSQL_KAFKA_BROKERS),,kafka-jars) ## Test on Apache Kafka (needs Java 17 and Maven, or KSQL_KAFKA_BROKERS)
	KSQL_KAFKA_JARS="$(CURDIR)/.tools/kafka" WORKBENCH_BINARY="$(CURDIR)/workbench" \
		go test -tags integration -count 1 -timeout 6m ./$(INTEGRATION)

kafka-jars: .tools/kafka ## Only fetch the jars that integration needs

soak: build web/node_modules ## Show 1,000 viewers a screen, then run one for 20 minutes (needs Chromium)
	cd web && SOAK=full WORKBENCH_BINARY="$(CURDIR)/workbench" npx playwright test soak --workers 1

deployment: build web/node_modules ## Test stock clients, nginx, the image's recipe and dist (needs Linux, root, Chromium, nginx, curl and openssl)
	go test ./cmd/workbench/internal/deployed -count 1 -deploy
	cd web && WORKBENCH_BINARY="$(CURDIR)/workbench" npx playwright test --grep @deployment

test-ksqldb: build web/node_modules ## Test the client and the pages on the ksqlDB at KSQL_SERVER (needs Chromium)
	@test -n "$$KSQL_SERVER" || { echo "set KSQL_SERVER to the server's URL"; exit 2; }
	go test ./ksql -count 1 -run '^TestAServer$$' -v
	cd web && WORKBENCH_BINARY="$(CURDIR)/workbench" npx playwright test any-server

dist: ## Write an archive for each of PLATFORMS, and SHA256SUMS, to dist/ (needs tar and zip)
	rm -rf "$(DIST)"/ksql-workbench-*
	@set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*} arch=$${platform#*/}; name=ksql-workbench-$(VERSION)-$$os-$$arch; echo "$$name"; \
		CGO_ENABLED=0 GOOS=$$os GOARCH=$$arch go build -trimpath -ldflags='-s -w -X main.released=$(VERSION)' -o "$(DIST)/$$name/" ./cmd/workbench; \
		cp -R README.md CHANGELOG.md docs "$(DIST)/$$name"; \
		(cd "$(DIST)" && if [ "$$os" = windows ]; then zip -qr "$$name.zip" "$$name"; else tar -czf "$$name.tar.gz" "$$name"; fi); \
		rm -r "$(DIST)/$$name"; \
	done
	cd "$(DIST)" && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) ksql-workbench-* >SHA256SUMS

image: ## Build the Docker image ksql-workbench
	docker build -t ksql-workbench .

clean: ## Remove what the other targets built or installed
	rm -rf workbench dist .tools web/node_modules web/test-results web/playwright-report

web/node_modules: web/package-lock.json
	cd web && npm ci --no-audit --no-fund
	@touch $@

.tools/kafka: ksql/topic/kafka/apachetest/pom.xml
.tools/streams: bench/streams/pom.xml
.tools/kafka .tools/streams:
	rm -rf $@ $@.part
	mvn --batch-mode --quiet --file $< dependency:copy-dependencies -DoutputDirectory="$(abspath $@).part"
	mv $@.part $@

.tools/golangci-lint-$(LINT_VERSION)/golangci-lint:
	GOBIN="$(abspath $(@D))" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
