version: "2"
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, gocritic, misspell, modernize, nolintlint, revive, unconvert, unparam, usestdlibvars]
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    depguard:
      # Imports run one way: cmd -> faces -> handoff -> review -> its parts -> (queue, anchor) -> document.
      rules:
        faces-are-wired-by-cmd:
          files: ["$all", "!$test", "!**/cmd/sidenote/**", "!**/preview/**"]
          deny:
            - { pkg: github.com/sidenote-lsp/sidenote/lsp, desc: only cmd imports a face }
            - { pkg: github.com/sidenote-lsp/sidenote/preview, desc: only cmd imports a face }
            - { pkg: github.com/sidenote-lsp/sidenote/internal/mcp, desc: only cmd imports a face }
            - { pkg: github.com/sidenote-lsp/sidenote/internal/setup, desc: only cmd imports a face }
            - { pkg: github.com/sidenote-lsp/sidenote/internal/hook, desc: only cmd imports a face }
        preview-imports-no-other-face:
          files: ["**/preview/**", "!$test"]
          deny:
            - { pkg: github.com/sidenote-lsp/sidenote/lsp, desc: no face imports another }
            - { pkg: github.com/sidenote-lsp/sidenote/internal/mcp, desc: no face imports another }
            - { pkg: github.com/sidenote-lsp/sidenote/internal/setup, desc: no face imports another }
            - { pkg: github.com/sidenote-lsp/sidenote/internal/hook, desc: no face imports another }
        github-is-for-people:
          files: ["$all", "!$test", "!**/cmd/sidenote/**", "!**/preview/**", "!**/lsp/**", "!**/internal/github/**"]
          deny: [{ pkg: github.com/sidenote-lsp/sidenote/internal/github, desc: no tool for agents pulls or publishes }]
        review-is-below-handoff:
          files: ["**/internal/review/**", "!$test"]
          deny:
            - { pkg: github.com/sidenote-lsp/sidenote/internal/handoff, desc: handoff reads review }
        no-part-imports-review:
          files: ["**/internal/review/*/**"]
          deny:
            - { pkg: github.com/sidenote-lsp/sidenote/internal/review$, desc: review opens the parts }
        # A part imports only those below it in docs/architecture.md.
        below-names:
          files: ["**/internal/review/*/*.go", "!$test"]
          deny: [{ pkg: github.com/sidenote-lsp/sidenote/internal/review/names }]
        below-people:
          files: ["**/internal/review/*/*.go", "!$test"]
          deny: [{ pkg: github.com/sidenote-lsp/sidenote/internal/review/people }]
        below-viewcache:
          files: ["**/internal/review/*/*.go", "!$test"]
          deny: [{ pkg: github.com/sidenote-lsp/sidenote/internal/review/viewcache }]
        below-plans:
          files: ["**/internal/review/*/*.go", "!$test"]
          deny: [{ pkg: github.com/sidenote-lsp/sidenote/internal/review/plans }]
        below-edits:
          files: ["**/internal/review/{viewcache,runs,threads,sharing,consent,capture,view,store,journal,renames,text,watch,event,tree,state}/*.go", "!$test"]
          deny: [{ pkg: github.com/sidenote-lsp/sidenote/internal/review/edits }]
        below-runs:
          files: ["**/internal/review/{viewcache,threads,sharing,consent,capture,view,store,journal,renames,text,watch,event,tree,state}/*.go", "!$test"]
          deny: [{ pkg: github.com/sidenote-lsp/sidenote/internal/review/runs }]
        below-threads:
          files: ["**/internal/review/{viewcache,sharing,consent,capture,view,store,journal,renames,text,watch,event,tree,state}/*.go", "!$test"]
          deny: [{ pkg: github.com/sidenote-lsp/sidenote/internal/review/threads }]
        below-capture:
          files: ["**/internal/review/{view,store,journal,renames,text,watch,event,tree,state}/*.go", "!$test"]
          deny: [{ pkg: github.com/sidenote-lsp/sidenote/internal/review/capture }]
        below-view:
          files: ["**/internal/review/{store,journal,renames,text,watch,event,tree,state}/*.go", "!$test"]
          deny: [{ pkg: github.com/sidenote-lsp/sidenote/internal/review/view$ }]
        below-store:
          files: ["**/internal/review/{journal,renames,text,watch,event,tree,state}/*.go", "!$test"]
          deny: [{ pkg: github.com/sidenote-lsp/sidenote/internal/review/store }]
        below-text:
          files: ["**/internal/review/{watch,event,tree,state}/*.go", "!$test"]
          deny: [{ pkg: github.com/sidenote-lsp/sidenote/internal/review/text }]
        below-watch:
          files: ["**/internal/review/{event,tree,state}/*.go", "!$test"]
          deny: [{ pkg: github.com/sidenote-lsp/sidenote/internal/review/watch }]
        below-event:
          files: ["**/internal/review/{tree,state}/*.go", "!$test"]
          deny: [{ pkg: github.com/sidenote-lsp/sidenote/internal/review/event }]
        below-tree:
          files: ["**/internal/review/state/*.go", "!$test"]
          deny: [{ pkg: github.com/sidenote-lsp/sidenote/internal/review/tree }]
        below-sharing:
          files: ["**/internal/review/{viewcache,capture,view,store,journal,renames,text,watch,event,tree,state}/*.go", "!$test"]
          deny: [{ pkg: github.com/sidenote-lsp/sidenote/internal/review/sharing }]
        below-consent:
          files: ["**/internal/review/{viewcache,capture,view,store,journal,renames,text,watch,event,tree,state}/*.go", "!$test"]
          deny: [{ pkg: github.com/sidenote-lsp/sidenote/internal/review/consent }]
        below-journal:
          files: ["**/internal/review/{text,watch,event,tree,state}/*.go", "!$test"]
          deny: [{ pkg: github.com/sidenote-lsp/sidenote/internal/review/journal }]
        below-renames:
          files: ["**/internal/review/{text,watch,event,tree,state}/*.go", "!$test"]
          deny: [{ pkg: github.com/sidenote-lsp/sidenote/internal/review/renames }]
        below-since:
          files: ["**/internal/review/*/*.go", "!$test"]
          deny: [{ pkg: github.com/sidenote-lsp/sidenote/internal/review/since }]
        below-change:
          files: ["**/internal/review/{text,watch,event,tree,state}/*.go", "!$test"]
          deny: [{ pkg: github.com/sidenote-lsp/sidenote/internal/review/change }]
        git-stands-alone:
          files: ["**/internal/git/**", "**/internal/site/**", "!$test"]
          deny: [{ pkg: github.com/sidenote-lsp/sidenote/internal/review }]
        only-git-runs-git:
          files: ["**/internal/review/**", "**/internal/handoff/**", "!$test"]
          deny: [{ pkg: os/exec, desc: internal/git makes every call }]
        fixtures-are-for-tests:
          files: ["$all", "!$test", "!**/storetest/**"]
          deny: [{ pkg: github.com/sidenote-lsp/sidenote/internal/fixture }, { pkg: github.com/sidenote-lsp/sidenote/internal/review/store/storetest }]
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
