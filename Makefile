# Each target first installs what it needs and lacks, through scripts/setup. More targets are in mk/.
SHELL := bash
.DEFAULT_GOAL := help

MATRIX_DEV_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/matrix-dev
PREFIX ?= $(if $(filter 0,$(shell id -u)),/usr/local,$(HOME)/.local)
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
LINTERS := $(MATRIX_DEV_CACHE)/lint/bin
RELEASE = matrix-$(VERSION)-linux-amd64

export MATRIX_DEV_CACHE
export PATH := $(MATRIX_DEV_CACHE)/go/bin:$(PATH)
export CGO_ENABLED := 0
# Without the tag, podman's bindings want gpgme through cgo.
export GOFLAGS := -buildvcs=false -tags=containers_image_openpgp

.PHONY: help build demo run test lint bench install uninstall dist

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / && !seen[$$1]++ { printf "  make %-22s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build bin/matrix and bin/matrix-probe
	@scripts/setup build
	go build -ldflags '-s -w -X main.version=$(VERSION)' -o bin/ ./cmd/...

demo: ## Sweep made-up images on a software GPU; ARGS are for "matrix run", CMD runs any command there
	@scripts/setup demo
	@go build -o .cache/demo/demo ./demo
	@.cache/demo/demo $(or $(CMD),$(if $(ARGS),matrix run -f demo/images.yaml $(ARGS)))

run: build ## Sweep images.yaml on this machine's GPUs; ARGS are for "matrix run"
	@scripts/setup run
	@if [ -t 0 ] && [ -t 1 ] && $(if $(ARGS),false,true); then bin/matrix; else bin/matrix run $(ARGS); fi

# -count=1, because Go's cache does not know about the binaries and images that tests build.
test: ## Run every test, those with real podman included; ARGS are for "go test"
	@scripts/setup test
	go test -count=1 -timeout=40m $(or $(ARGS),./...)

# golangci-lint caches findings by content, yet with absolute paths, and looks for their nolint comments there.
# A cache shared with a checkout that has moved or gone would revive them, so each path has its own.
lint: export GOLANGCI_LINT_CACHE := $(MATRIX_DEV_CACHE)/findings$(CURDIR)
lint: ## Lint the Go, Python, shell and workflow files
	@scripts/setup lint
	$(LINTERS)/golangci-lint run ./...
	$(LINTERS)/ruff check .
	$(LINTERS)/mypy $$(find probes bench -name '*.py' -not -path '*/testdata/*')
	shellcheck .ci/run scripts/*
	$(LINTERS)/actionlint docs/examples/gpu-runner.yml

bench:: build ## Run the benchmarks, each beside its baseline

COMPLETIONS := bash:bash-completion/completions/matrix zsh:zsh/site-functions/_matrix fish:fish/vendor_completions.d/matrix.fish

install: build ## Install both binaries and the shell completions under PREFIX (~/.local, or /usr/local for root)
	install -D -t '$(DESTDIR)$(PREFIX)/bin' bin/matrix bin/matrix-probe
	@set -eo pipefail; for pair in $(COMPLETIONS); do \
	  bin/matrix completion "$${pair%:*}" | install -D -m 644 /dev/stdin '$(DESTDIR)$(PREFIX)/share/'"$${pair#*:}"; done

uninstall: ## Remove what "make install" put under PREFIX
	cd '$(DESTDIR)$(PREFIX)' && rm -f bin/matrix bin/matrix-probe $(foreach pair,$(COMPLETIONS),share/$(lastword $(subst :, ,$(pair))))

dist: build ## Pack a release archive and its checksum into dist/
	mkdir -p dist
	tar --create --gzip --file dist/$(RELEASE).tar.gz --owner=0 --group=0 --sort=name \
	  --transform 's,^bin/,,;s,^,$(RELEASE)/,' bin/matrix bin/matrix-probe LICENSE images.yaml docs schemas $(wildcard README.md)
	cd dist && sha256sum $(RELEASE).tar.gz > $(RELEASE).tar.gz.sha256

include $(wildcard mk/*.mk)
