version: "2"
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, misspell, revive, unconvert, unparam]
  settings:
    staticcheck:
      # The default, less QF1008: a selector that names an embedded part says whose state it is.
      checks: [all, -ST1000, -ST1003, -ST1016, -ST1020, -ST1021, -ST1022, -QF1008]
    misspell:
      ignore-rules: [cancelled, colour, colours, behaviour, centre, grey, labelled, labelledby]
    revive:
      rules:
        - name: exported
          arguments: [disableStutteringCheck]
        - name: package-comments
        - name: context-as-argument
          arguments: [{allowTypesBefore: "*testing.T,*testing.B,testing.TB"}]
        - name: error-return
        - name: indent-error-flow
        - name: receiver-naming
        - name: var-naming
    depguard:
      rules:
        leaves:
          files: ["**/cdp/**", "**/cortex/**", "**/recordings/**", "!**/core/**", "!**/cmd/**", "!**/tui/**"]
          deny:
            - {pkg: github.com/pitwall-dev/pitwall/cmd, desc: imports run from cmd downwards}
            - {pkg: github.com/pitwall-dev/pitwall/core, desc: imports run from cmd downwards}
            - {pkg: github.com/pitwall-dev/pitwall/tui, desc: imports run from cmd downwards}
        cortex:
          files: ["**/cortex/**", "!**/core/**", "!**/cmd/**", "!**/tui/**"]
          deny:
            - {pkg: github.com/pitwall-dev/pitwall/cdp, desc: Cortex sees page features and tool names only}
            - {pkg: github.com/pitwall-dev/pitwall/recordings, desc: Cortex sees page features and tool names only}
        core:
          files: ["**/core/**"]
          deny:
            - {pkg: github.com/pitwall-dev/pitwall/cmd, desc: imports run from cmd downwards}
            - {pkg: github.com/pitwall-dev/pitwall/tui, desc: core has no screen}
        tui:
          files: ["**/tui/**"]
          deny:
            - {pkg: github.com/pitwall-dev/pitwall/cmd, desc: the TUI is a fold over recordings}
            - {pkg: github.com/pitwall-dev/pitwall/core, desc: the TUI is a fold over recordings}
            - {pkg: github.com/pitwall-dev/pitwall/cdp, desc: the TUI is a fold over recordings}
            - {pkg: github.com/pitwall-dev/pitwall/cortex, desc: the TUI is a fold over recordings}
  exclusions:
    presets: [std-error-handling]
    rules:
      # Names that are exported only for Pitwall's own wiring are deprecated for others, and say "Pitwall" in the notice.
      - linters: [staticcheck]
        text: "SA1019: .* is deprecated: .*Pitwall"
formatters:
  enable: [gofmt, goimports]
