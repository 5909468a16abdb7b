# Runs the README's two commands on real kernels, which .ci/run cannot do, and publishes the book.
name: README

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  commands:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest, ubuntu-latest]
        go: ["1.26", stable]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-go@v6
        with:
          go-version: ${{ matrix.go }}
      - name: go run ./cmd/edo
        # The command never ends by itself. The runner stops it when the job ends.
        run: |
          go run ./cmd/edo >edo.log 2>&1 &
          trap 'cat edo.log' EXIT
          fetch() { curl -fsS --retry 60 --retry-delay 5 --retry-all-errors "http://127.0.0.1:1603/$1"; }
          fetch 01-future.html | grep 'Step 1.1' >/dev/null
          go run ./cmd/edo solve --all
          go run ./cmd/edo check
      - name: go test ./...
        if: ${{ !cancelled() }}
        # As on a reader's laptop, a test that needs a program other than Go may skip.
        run: CI='' go test ./...

  # In the repository's settings, set the source of Pages to GitHub Actions.
  book:
    if: github.event_name != 'pull_request' && github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      contents: read
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.publish.outputs.page_url }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-go@v6
        with:
          go-version: stable
      - run: go run ./cmd/edo site -o _site
      - uses: actions/upload-pages-artifact@v4
      - id: publish
        uses: actions/deploy-pages@v4
