TOOLS := scripts/tools.sh

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)

# The release's flags, so that the linters, the build and the release's tests compile each package once.
export CGO_ENABLED := 0
export GOFLAGS := $(filter-out -trimpath,$(shell go env GOFLAGS)) -trimpath

# The linter's cache names files by their full path, so one that checkouts share reports on the wrong checkout.
export GOLANGCI_LINT_CACHE := $(CURDIR)/build/lint

.PHONY: build install dist bench libraries vsix test lint lint-go lint-web lint-editors test-go test-web test-e2e test-firefox

build: libraries
	go build -o sidenote ./cmd/sidenote

install: libraries
	go install -ldflags "-X main.release=$(VERSION)" ./cmd/sidenote

# Static archives in dist/. TARGETS, such as linux/amd64, narrows the default six.
dist: libraries vsix
	scripts/dist.sh $(VERSION) $(TARGETS)

# The table in docs/performance.md. Run it on a quiet machine.
bench: build
	@echo '| What | Size | Median | p95 | Baseline |'
	@echo '| --- | --- | --- | --- | --- |'
	@go run ./internal/e2e/bench/wire ./sidenote
	@$(TOOLS) node internal/e2e/bench/page.js
	@node internal/e2e/bench/commands.js
	@$(TOOLS) node internal/e2e/bench/change.js
	@node internal/e2e/bench/growth.js

# The browser libraries that the binary embeds. They are never committed. Of KaTeX's fonts only the WOFF2
# files are bundled, so its style sheet must name no others.
LIB := preview/web/lib
libraries: node_modules
	rm -rf $(LIB)/katex $(LIB)/mermaid $(LIB)/snapdom
	mkdir -p $(LIB)/katex/fonts $(LIB)/mermaid $(LIB)/snapdom
	cp node_modules/katex/dist/katex.min.js $(LIB)/katex
	sed -E 's/,url\([^)]*\) format\("(woff|truetype)"\)//g' node_modules/katex/dist/katex.min.css >$(LIB)/katex/katex.min.css
	cp node_modules/katex/dist/fonts/*.woff2 $(LIB)/katex/fonts
	cp node_modules/mermaid/dist/mermaid.min.js $(LIB)/mermaid
	cp node_modules/@zumer/snapdom/dist/snapdom.mjs $(LIB)/snapdom

# The VS Code extension. The archive must hold its own copy of the licence.
vsix: node_modules
	npx esbuild editors/vscode/src/extension.ts --bundle --minify --platform=node --format=cjs --external:vscode \
		--log-level=warning --outfile=editors/vscode/dist/extension.js
	cp LICENSE editors/vscode/dist/LICENSE
	mkdir -p build
	cd editors/vscode && ../../node_modules/.bin/vsce package --no-dependencies --allow-missing-repository --skip-license \
		--out ../../build/sidenote.vsix

# Everything that CI runs. Installs what is missing, or names it.
test: lint test-go test-web test-e2e test-firefox

lint: lint-go lint-web lint-editors

lint-go:
	go vet ./...
	$(TOOLS) golangci-lint run
	$(TOOLS) shellcheck scripts/*.sh .ci/run

lint-web: node_modules
	npx biome ci --error-on-warnings
	npx tsc
	npx tsc -p scripts

lint-editors: node_modules
	npx tsc -p editors/vscode
	$(TOOLS) stylua --check editors/nvim scripts
	$(TOOLS) nvim-0.11 --clean -l scripts/check-lua.lua editors/nvim

# These packages only compute, which the race detector makes ten times as slow. The others use them from many goroutines.
PURE := ./anchor/... ./internal/diff ./internal/redline ./internal/handoff/crop ./internal/highlight

test-go:
	go test $(PURE)
	CGO_ENABLED=1 go test -race -trimpath=false ./anchor -run EarlierCalls
	CGO_ENABLED=1 go test -race -trimpath=false $(filter-out $(shell go list $(PURE)),$(shell go list ./...))

test-web:
	node --test --test-reporter=spec preview/webtest/*.test.js

test-e2e: build vsix
	$(TOOLS) node --test --test-concurrency=2 --test-timeout=600000 --test-reporter=spec internal/e2e/*.test.js

# The page's main tests once more, in the other engine that Debian has.
test-firefox: build
	SIDENOTE_BROWSER=firefox $(TOOLS) node --test --test-concurrency=2 --test-timeout=600000 --test-reporter=spec \
		internal/e2e/page-marking.test.js internal/e2e/page-navigation.test.js internal/e2e/page-reading.test.js

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	touch $@
