TOOLS := scripts/tools.sh

.PHONY: build test lint lint-go lint-web test-go test-e2e

build: node_modules
	go build -o sidenote ./cmd/sidenote

# Everything that CI runs. Installs what is missing, or names it.
test: lint test-go test-e2e

lint: lint-go lint-web

lint-go:
	go vet ./...
	$(TOOLS) golangci-lint run
	$(TOOLS) shellcheck scripts/*.sh .ci/run

lint-web: node_modules
	npx biome ci --error-on-warnings
	npx tsc

test-go:
	go test -race ./...

test-e2e: build
	$(TOOLS) node --test --test-concurrency=2 --test-reporter=spec internal/e2e/*.test.js

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	touch $@
