# `goreleaser release --snapshot --clean` builds the archives into dist, and the wheels and npm
# tarballs into dist/packages. It publishes nothing.
version: 2
project_name: naysay

env:
  - CGO_ENABLED=0

before:
  hooks:
    - mkdir -p completions
    - sh -c 'go run -trimpath ./cmd/naysay completion bash > completions/naysay.bash'
    - sh -c 'go run -trimpath ./cmd/naysay completion zsh > completions/_naysay'
    - sh -c 'go run -trimpath ./cmd/naysay completion fish > completions/naysay.fish'
    - sh -c 'go run -trimpath ./cmd/naysay completion powershell > completions/naysay.ps1'

builds:
  - main: ./cmd/naysay
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags:
      - -s -w -X github.com/naysay/naysay/internal/version.stamp=v{{ .Version }}
    mod_timestamp: "{{ .CommitTimestamp }}"
    hooks:
      post: go run -trimpath ./internal/pack -version v{{ .Version }} "{{ .Path }}" dist/packages

archives:
  # action/install.sh downloads them by this name.
  - name_template: naysay_{{ .Version }}_{{ .Os }}_{{ .Arch }}
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    # An archive must not depend on who made it, or when.
    builds_info: {owner: root, group: root, mode: 0755, mtime: "{{ .CommitDate }}"}
    files:
      - src: LICENSE
        info: &fixed {owner: root, group: root, mode: 0644, mtime: "{{ .CommitDate }}"}
      - {src: README.md, info: *fixed}
      - {src: docs, info: *fixed}
      - {src: completions, info: *fixed}

checksum:
  name_template: checksums.txt
  extra_files:
    - glob: dist/packages/*

release:
  extra_files:
    - glob: dist/packages/*
