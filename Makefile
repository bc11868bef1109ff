VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)

BENCH ?= .

.PHONY: build generate bed lint test demo bench

build:
	CGO_ENABLED=0 go build -trimpath -ldflags "-X oduit-ls/runtime/buildinfo.Version=$(VERSION)" -o bin/oduit-ls ./cmd/oduit-ls

generate:
	go run ./cmd/generate

bed:
	go run ./tests/bed

lint: bed
	bash tests/bed/lint/run

# Never from Go's cache, which does not see the bed change.
test: lint
	go test -race -count=1 -timeout 15m ./...

demo: build
	@go run ./examples/demo bin/oduit-ls examples

bench: bed build
	go test ./tests/bench -run "^$$" -bench "$(BENCH)" -benchtime 1x -timeout 60m
