# `make demo` and `make test` need only Go; they install Chromium if there is none.
# `make lint` also needs golangci-lint, ruff and npm, and `make test-full` needs Node 22,
# Python, ChromeDriver, Xvfb, xdotool and Django. .ci/run installs all of them on Debian.

BIN := .build/pitwall$(shell go env GOEXE)
PACKAGES := cmd/internal/e2e/testdata/npm
VITE := cmd/internal/e2e/testdata/vite
CLIENTS := cmd/internal/e2e/testdata/clients
JS := .ci/node_modules/.bin
# How many tests of a package run at once. They spend much of their time waiting.
PARALLEL := 2
GOTEST = E2E_PITWALL="$(CURDIR)/$(BIN)" go test -count=1 -timeout 20m -vet=off -parallel $(PARALLEL) $(TESTFLAGS)
NPM_CI := npm ci --ignore-scripts

# The program is static, and tests and linters that agree with it share its build cache.
export CGO_ENABLED := 0

.PHONY: build browser demo test test-full test-packages test-race fuzz soak apps interop dist bench bench-go lint lint-go lint-js lint-python apidiff fmt clean

build:
	go build -o $(BIN) ./cmd/pitwall

browser: build
	@$(BIN) doctor >/dev/null || $(BIN) doctor --fix

demo: browser
	$(BIN) demo

test: browser
	$(GOTEST) ./...

# Runs only what `make test` leaves out: the tests in files with the build tag `full`.
FULL_FILES = $(shell grep -rlE '^//go:build (.* )?full\b' --include='*_test.go' --exclude-dir=node_modules .)
FULL_TESTS = $(shell sed -nE 's/^func (Test[A-Za-z0-9_]+).*/\1/p' $(FULL_FILES) /dev/null | paste -sd '|' -)

test-full: browser test-packages
	node --test 'core/internal/page/js/**/*.test.js'
	$(GOTEST) -tags full -run '^($(FULL_TESTS))$$' $(sort $(dir $(FULL_FILES)))

# The binary under test is built with the detector too. Reports go to files, since
# nobody reads a background workbench's output. It needs a C compiler.
RACE_PACKAGES := ./...
RACE := $(CURDIR)/.build/race

test-race: browser
	rm -rf "$(RACE)" && CGO_ENABLED=1 go build -race -o "$(RACE)/pitwall" ./cmd/pitwall
	GORACE='log_path="$(RACE)/report" atexit_sleep_ms=0' E2E_PITWALL="$(RACE)/pitwall" \
		CGO_ENABLED=1 go test -race -vet=off -count=1 -timeout 30m $(TESTFLAGS) $(RACE_PACKAGES); \
		code=$$?; ! grep -sh '' "$(RACE)"/report.* && exit $$code

# With FUZZSEED and a count for FUZZTIME, such as 5000x, a run can be repeated.
FUZZTIME := 10s
FUZZ_TESTS = $(shell grep -rE '^func Fuzz' --include='*_test.go' --exclude-dir=node_modules . | sed -E 's|/[^/]*:func ([A-Za-z0-9_]+).*|:\1|')

fuzz:
	@for test in $(FUZZ_TESTS); do \
		echo "$$test"; \
		$(if $(FUZZSEED),GODEBUG=fuzzseed=$(FUZZSEED)) go test "$${test%:*}" -vet=off -run '^$$' -fuzz "^$${test#*:}$$" -fuzztime $(FUZZTIME) \
			-fuzzminimizetime 100x $(if $(FUZZSEED),-parallel 1) || exit 1; \
	done

soak: browser
	$(GOTEST) -timeout 60m -tags full -v ./cmd/internal/soak -soak.calls 10000

# Records a task on each of three real applications, and runs it again in every way.
apps: browser test-packages
	$(GOTEST) -timeout 120m -tags apps -v ./cmd/internal/realapps $(APPSFLAGS)
	$(GOTEST) -tags apps -v ./cmd/internal/e2e -run 'RealPagesCanBeRead|TwentyTimes'

test-packages: $(PACKAGES)/node_modules/.package-lock.json $(VITE)/node_modules/.package-lock.json

%/node_modules/.package-lock.json: %/package-lock.json
	cd $* && $(NPM_CI)

# Real MCP clients, 1.2 GB of them. Two need their install scripts to put a program in place.
interop: browser $(CLIENTS)/node_modules/.package-lock.json
	cd $(CLIENTS) && npm rebuild @anthropic-ai/claude-code opencode-ai
	$(GOTEST) -tags interop -run '^TestInterop' ./cmd/internal/e2e

VERSION ?= $(shell git describe --tags --dirty 2>/dev/null || echo 0.0.0-dev)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

dist:
	rm -rf .build/dist
	GOFLAGS=-trimpath go run ./cmd/internal/dist -version $(VERSION) -o .build/dist $(PLATFORMS)

# Pitwall beside its peers; docs/performance.md has the flags. The peers need Node 22.
bench: browser
	go run ./cmd/internal/bench -pitwall $(BIN) $(BENCHFLAGS)

bench-go: browser
	$(GOTEST) -p 1 -run '^$$' -bench . ./...

lint: lint-go lint-js lint-python

# golangci-lint runs vet for this system. For the others vet compiles every library again, and needs none of it optimised.
OTHER_SYSTEMS = $(filter-out $(shell go env GOOS),linux darwin windows)

# Its cache holds paths. Shared by two checkouts, it reports what a nolint comment in the other one waives.
lint-go: export GOLANGCI_LINT_CACHE := $(CURDIR)/.build/lint-cache
lint-go:
	golangci-lint run --build-tags full,interop,apps ./...
	for os in $(OTHER_SYSTEMS); do GOGC=400 GOOS=$$os go vet -gcflags='all=-N -l -dwarf=false' -tags full,interop,apps ./... || exit 1; done

# Fails if the Go API of the released commit is broken.
RELEASED := 21fe591
APIDIFF := go run golang.org/x/exp/cmd/apidiff@v0.0.0-20261211212107-2c960c75c82f -m
MODULE = $(shell go list -m)

apidiff: .build/$(RELEASED).api
	$(APIDIFF) -incompatible $< $(MODULE) >.build/apidiff.txt 2>.build/apidiff.log || { cat .build/apidiff.log; exit 1; }
	@if grep . .build/apidiff.txt; then echo "These changes break the API of $(RELEASED)."; exit 1; fi

.build/%.api:
	@git cat-file -e '$*^{commit}' || { echo "This clone lacks the commit $*. Run: git fetch --unshallow"; exit 1; }
	mkdir -p .build
	source=$$(mktemp -d) && trap 'rm -rf "$$source"' EXIT && git archive $* | tar -x -C "$$source" && \
		cd "$$source" && $(APIDIFF) -w api $(MODULE) && mv api "$(CURDIR)/$@"

lint-js: .ci/node_modules/.package-lock.json
	$(JS)/biome check --error-on-warnings .
	$(JS)/tsc -p .ci/tsconfig.json
	$(JS)/tsc -p .ci/tsconfig.page.json

lint-python: .ci/node_modules/.package-lock.json
	ruff check .
	ruff format --check .
	$(if $(wildcard cmd/python),$(JS)/pyright -p .ci/pyrightconfig.json)

fmt: .ci/node_modules/.package-lock.json
	golangci-lint fmt ./...
	$(JS)/biome format --write .
	ruff format .

clean:
	rm -rf .build
