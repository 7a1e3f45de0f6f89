TOOLS := scripts/tools.sh

.PHONY: build vsix test lint lint-go lint-web lint-editors test-go test-e2e

build: node_modules
	go build -o sidenote ./cmd/sidenote

# The VS Code extension. The archive must hold its own copy of the licence.
vsix: node_modules
	npx esbuild editors/vscode/src/extension.ts --bundle --minify --platform=node --format=cjs --external:vscode \
		--log-level=warning --outfile=editors/vscode/dist/extension.js
	cp LICENSE editors/vscode/dist/LICENSE
	mkdir -p build
	cd editors/vscode && ../../node_modules/.bin/vsce package --no-dependencies --allow-missing-repository --skip-license \
		--out ../../build/sidenote.vsix

# Everything that CI runs. Installs what is missing, or names it.
test: lint test-go test-e2e

lint: lint-go lint-web lint-editors

lint-go:
	go vet ./...
	$(TOOLS) golangci-lint run
	$(TOOLS) shellcheck scripts/*.sh .ci/run

lint-web: node_modules
	npx biome ci --error-on-warnings
	npx tsc

lint-editors: node_modules
	npx tsc -p editors/vscode
	$(TOOLS) stylua --check editors/nvim scripts
	$(TOOLS) nvim-0.11 --clean -l scripts/check-lua.lua editors/nvim

test-go:
	go test -race ./...

test-e2e: build vsix
	$(TOOLS) node --test --test-concurrency=2 --test-reporter=spec internal/e2e/*.test.js

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	touch $@
