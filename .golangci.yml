version: "2"

run:
  timeout: 10m
  build-tags: [integration]

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [ksqlworkbench]

linters:
  default: standard
  enable:
    - asasalint
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - intrange
    - makezero
    - misspell
    - modernize
    - nilerr
    - nilnesserr
    - nolintlint
    - nosprintfhostport
    - predeclared
    - reassign
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign

  exclusions:
    generated: strict
    presets: [std-error-handling]
    paths: [node_modules]
    rules:
      - linters: [revive] # Each is one line of a table, and its interface has the comment.
        text: exported method \w+\.(Inputs|Kind|Operands) should have comment

  settings:
    errcheck:
      exclude-functions: # A bufio.Writer keeps its error for Flush.
        - (*bufio.Writer).Write
        - (*bufio.Writer).WriteByte
        - (*bufio.Writer).WriteString

    nolintlint:
      require-explanation: true
      require-specific: true

    # Imports run one way. Tests are free, so that they can run against the engine.
    depguard:
      rules:
        types:
          files: ["${base-path}/ksql/types/*.go", "!$test"]
          deny: &own-packages
            - {pkg: ksqlworkbench, desc: "imports run one way: see docs/architecture.md"}
        syntax:
          files: ["${base-path}/ksql/syntax/*.go", "!$test"]
          list-mode: lax
          allow: [ksqlworkbench/ksql/types]
          deny: *own-packages
        functions:
          files: ["${base-path}/ksql/functions/**", "!$test"]
          list-mode: lax
          allow: [ksqlworkbench/ksql/functions, ksqlworkbench/ksql/types]
          deny: *own-packages
        plan:
          files: ["${base-path}/ksql/plan/*.go", "!$test"]
          list-mode: lax
          allow: [ksqlworkbench/ksql/functions, ksqlworkbench/ksql/syntax, ksqlworkbench/ksql/topic$, ksqlworkbench/ksql/types]
          deny: *own-packages
        udf:
          files: ["${base-path}/ksql/udf/**", "!$test"]
          list-mode: lax
          allow: [ksqlworkbench/ksql/functions, ksqlworkbench/ksql/syntax, ksqlworkbench/ksql/textfile, ksqlworkbench/ksql/types, ksqlworkbench/ksql/udf]
          deny: *own-packages
        client:
          files: ["${base-path}/ksql/*.go", "${base-path}/ksql/keying/*.go", "${base-path}/ksql/internal/rowmap/*.go", "${base-path}/ksql/internal/deleter/*.go", "!$test"]
          list-mode: lax
          allow: [ksqlworkbench/ksql/internal, ksqlworkbench/ksql/keying, ksqlworkbench/ksql/syntax, ksqlworkbench/ksql/types]
          deny: *own-packages
        assist:
          files: ["${base-path}/ksql/assist/**", "!$test"]
          deny:
            - {pkg: ksqlworkbench/ksql/engine, desc: "the editor's help also serves a ksqlDB server"}
            - {pkg: ksqlworkbench/ksql/store, desc: "the editor's help also serves a ksqlDB server"}
        store:
          files: ["${base-path}/ksql/store/*.go", "!$test"]
          deny: *own-packages
        topic:
          files: ["${base-path}/ksql/topic/**", "!$test"]
          list-mode: lax
          allow: [ksqlworkbench/ksql/store, ksqlworkbench/ksql/tlstest, ksqlworkbench/ksql/topic]
          deny: *own-packages
        records:
          files: ["${base-path}/ksql/serde/**", "${base-path}/ksql/datagen/*.go", "!$test"]
          list-mode: lax
          allow: [ksqlworkbench/ksql/internal, ksqlworkbench/ksql/serde, ksqlworkbench/ksql/store, ksqlworkbench/ksql/topic$, ksqlworkbench/ksql/types]
          deny: *own-packages
        engine:
          files: ["${base-path}/ksql/engine/**", "!$test"]
          deny:
            - {pkg: ksqlworkbench/ksql/restapi, desc: "restapi imports the engine"}
        ksql:
          files: ["${base-path}/ksql/**", "!$test"]
          deny:
            - {pkg: ksqlworkbench/notebooks, desc: "nothing under ksql knows of the workbench"}
            - {pkg: ksqlworkbench/server, desc: "nothing under ksql knows of the workbench"}
            - {pkg: ksqlworkbench/web, desc: "nothing under ksql knows of the workbench"}
        workbench:
          files: ["${base-path}/server/**", "${base-path}/notebooks/**", "${base-path}/web/**", "!$test"]
          deny:
            - {pkg: ksqlworkbench/ksql/engine, desc: "reach the engine through ksql.Client"}
            - {pkg: ksqlworkbench/ksql/restapi, desc: "reach the engine through ksql.Client"}
            - {pkg: ksqlworkbench/ksql/store, desc: "reach the engine through ksql.Client"}
        notebooks:
          files: ["${base-path}/notebooks/**", "!$test"]
          deny:
            - {pkg: ksqlworkbench/server, desc: "the server imports notebooks"}
        pebble:
          files: ["!${base-path}/ksql/store/*.go", "!$test"]
          deny:
            - {pkg: github.com/cockroachdb/pebble, desc: "only ksql/store uses Pebble"}

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
