VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)

BENCH ?= .
FUZZTIME ?= 30s
TIMEOUT ?= 15m

.PHONY: build vsix generate bed lint quick go-test test test-thorough test-checkouts demo bench fuzz dist

build:
	CGO_ENABLED=0 go build -trimpath -ldflags "-X oduit-ls/runtime/buildinfo.Version=$(VERSION)" -o bin/oduit-ls ./cmd/oduit-ls

vsix: bin/oduit-ls.vsix

editors/vscode/node_modules: editors/vscode/package-lock.json
	cd editors/vscode && npm ci --ignore-scripts --no-audit --no-fund && touch node_modules

bin/oduit-ls.vsix: editors/vscode/node_modules $(wildcard editors/vscode/src/* editors/vscode/media/* editors/vscode/*.json editors/vscode/*.m*)
	mkdir -p bin
	cd editors/vscode && npm run --silent bundle && npm run --silent package -- --skip-license --out ../../$@

generate:
	go run ./cmd/generate

bed:
	go run ./tests/bed

# A part of the bed that fails to install costs only the linters and tests that need it.
lint: editors/vscode/node_modules
	-go run ./tests/bed
	bash tests/bed/lint/run

# The tests that run in this process, and need no Odoo, database or editor.
quick:
	go test -vet=off ./odoo/...

# Never from Go's cache, which does not see the bed change.
go-test:
	go test -race -vet=off -count=1 -timeout $(TIMEOUT) ./...

test:
	$(MAKE) --keep-going --no-print-directory lint go-test

test-thorough:
	ODUIT_LS_TEST_THOROUGH=1 $(MAKE) --keep-going --no-print-directory lint go-test test-checkouts TIMEOUT=90m

test-checkouts:
	bash tests/bed/checkouts $(CHECKOUTS)

demo: build
	@go run ./examples/demo bin/oduit-ls examples

bench: bed build
	go test ./tests/bench -run "^$$" -bench "$(BENCH)" -benchtime 1x -timeout 90m | tee bin/bench.txt
	grep -q '^PASS' bin/bench.txt
	go run ./tests/bench/plot < bin/bench.txt > bin/bench.svg

fuzz:
	git grep --only-matching '^func Fuzz[A-Za-z]*' -- '*_test.go' | while IFS=': ' read -r file func target; do \
		go test ./$$(dirname $$file) -run "^$$" -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 20x || exit; \
	done

dist: vsix
	go run ./cmd/dist -version $(VERSION) -vsix bin/oduit-ls.vsix -out dist
