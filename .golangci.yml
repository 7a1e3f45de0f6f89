version: "2"
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, gocritic, misspell, modernize, nolintlint, revive, unconvert, unparam, usestdlibvars]
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    depguard:
      # Imports run one way: cmd -> faces -> handoff -> review -> (queue, anchor) -> document.
      rules:
        faces-are-wired-by-cmd:
          files: ["$all", "!$test", "!**/cmd/sidenote/**", "!**/preview/**"]
          deny:
            - { pkg: github.com/sidenote-lsp/sidenote/lsp, desc: only cmd imports a face }
            - { pkg: github.com/sidenote-lsp/sidenote/preview, desc: only cmd imports a face }
            - { pkg: github.com/sidenote-lsp/sidenote/internal/mcp, desc: only cmd imports a face }
            - { pkg: github.com/sidenote-lsp/sidenote/internal/setup, desc: only cmd imports a face }
        preview-imports-no-other-face:
          files: ["**/preview/**", "!$test"]
          deny:
            - { pkg: github.com/sidenote-lsp/sidenote/lsp, desc: no face imports another }
            - { pkg: github.com/sidenote-lsp/sidenote/internal/mcp, desc: no face imports another }
            - { pkg: github.com/sidenote-lsp/sidenote/internal/setup, desc: no face imports another }
        review-is-below-handoff:
          files: ["**/internal/review/**", "!$test"]
          deny:
            - { pkg: github.com/sidenote-lsp/sidenote/internal/handoff, desc: handoff reads review }
        public-api-stands-alone:
          files: ["**/anchor/**", "**/queue/**", "!$test"]
          deny:
            - { pkg: github.com/sidenote-lsp/sidenote/internal/review, desc: review builds on anchor and queue }
        anchor-is-pure:
          files: ["**/anchor/**", "!$test"]
          deny:
            - { pkg: os, desc: anchor does no I/O }
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
run:
  relative-path-mode: gomod
  allow-parallel-runners: true
