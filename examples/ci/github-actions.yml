# For .github/workflows/fog.yml. Set FOGCHECK_GIT_URL below to where you get fogcheck from. It stands in this file, as a
# pull request from a fork gets no repository variables.
# This tests the runner's own Mesa. For your driver, build it in the "test" job and give --library and your own --baseline.
name: fog
on: [push, pull_request]
env:
  FOGCHECK_GIT_URL: https://example.com/fogcheck.git

jobs:
  build:
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates
      - run: git clone --depth 1 "$FOGCHECK_GIT_URL" fogcheck && fogcheck/scripts/package dist
      - uses: actions/upload-artifact@v4
        with: {name: fogcheck, path: dist/*.deb}

  test:
    needs: build
    runs-on: ubuntu-24.04
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/download-artifact@v4
        with: {name: fogcheck}
      - run: apt-get update && apt-get install -y ./*.deb
      - run: fogcheck run --baseline known --shard ${{ matrix.shard }}/${{ strategy.job-total }} --out shard
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shard/results.json

  # The job to require: it fails on anything new, and when a shard is absent.
  report:
    needs: test
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - uses: actions/download-artifact@v4
      - run: apt-get update && apt-get install -y ./fogcheck/*.deb
      - run: fogcheck report shard-*/results.json --out fog-report
      - run: cat fog-report/summary.md >> "$GITHUB_STEP_SUMMARY"
        if: ${{ !cancelled() }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with: {name: fog-report, path: fog-report}
