# Tests and lints Testkit. ./dev installs the packages that each command needs.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  dev:
    name: ./dev ${{ matrix.command }}
    runs-on: ubuntu-24.04
    # The linters' findings depend on their versions, so the distribution is the one that Testkit is developed on.
    container:
      image: debian:12
      # A test that kills a runner leaves its workers for an init to reap.
      options: --init
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        command: [test, lint]
    steps:
      # Without git, the checkout would be a copy of the files and no repository.
      - run: |
          apt-get update -qq
          apt-get install -qq --no-install-recommends ca-certificates git
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: ./dev ${{ matrix.command }}
