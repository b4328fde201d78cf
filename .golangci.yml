version: "2"
linters:
  default: standard
  enable: [errorlint, exhaustive, misspell, modernize, nilnesserr, noctx, revive, rowserrcheck, unconvert, unparam, usetesting]
  settings:
    exhaustive:
      default-signifies-exhaustive: true
  exclusions:
    presets: [std-error-handling]
    rules:
      # Freeing a tensor or a session's options cannot be acted on if it fails.
      - { linters: [errcheck], source: 'defer .*\.Destroy\(\)' }
formatters:
  enable: [gci, gofumpt]
  settings:
    gci:
      sections: [standard, default, localmodule]
    gofumpt:
      module-path: gestalt
