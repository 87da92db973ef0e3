name: Nightly

on:
  schedule:
    - cron: '17 2 * * *'
  workflow_dispatch:
    inputs:
      start_history:
        description: Start a new history if the old one cannot be found
        type: boolean

permissions:
  contents: read
  actions: read

# Two nights at once would start from the same history, and one would be lost.
concurrency: nightly

defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-24.04
    container: debian:12
    outputs:
      # The same in every attempt, so that a shard which is run again joins its night.
      label: nightly-${{ github.run_number }}
    steps:
      - uses: actions/checkout@v4
      - run: scripts/quickstart
      # An artifact does not keep its files' modes.
      - run: tar -cf programs.tar build/bench build/bench-worker build/libclbench-*.so
      - uses: actions/upload-artifact@v4
        with:
          name: programs
          path: programs.tar
          retention-days: 3
          overwrite: true

  shard:
    needs: build
    runs-on: ubuntu-24.04
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      LABEL: ${{ needs.build.outputs.label }}
      INDEX: ${{ matrix.shard }}
      COUNT: ${{ strategy.job-total }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: programs
      - run: scripts/packages build && tar -xf programs.tar
      - run: scripts/nightly --label "$LABEL" --shard "$INDEX/$COUNT" --db "shard-$INDEX.db"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: ${{ env.LABEL }}-shard-${{ matrix.shard }}
          path: shard-*.db
          overwrite: true

  merge:
    needs: [build, shard]
    # A shard that died must show as missing, so this runs all the same.
    if: ${{ !cancelled() && needs.build.result == 'success' }}
    runs-on: ubuntu-24.04
    container: debian:12
    env:
      LABEL: ${{ needs.build.outputs.label }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: programs
      - run: scripts/packages build && tar -xf programs.tar
      - uses: actions/download-artifact@v4
        with:
          pattern: ${{ env.LABEL }}-shard-*
          merge-multiple: true
          path: shards
      # A cache entry never changes, so each night restores the newest and saves another.
      - id: history
        uses: actions/cache/restore@v4
        with:
          path: history.db
          key: history-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: history-
      # GitHub drops caches. The newest copy among the artifacts then stands in.
      - id: copy
        if: ${{ hashFiles('history.db') == '' }}
        uses: actions/github-script@v7
        with:
          result-encoding: string
          script: |
            const found = await github.rest.actions.listArtifactsForRepo({ ...context.repo, name: 'history' });
            const branch = context.ref.replace('refs/heads/', '');
            const ours = found.data.artifacts.filter(({ expired, workflow_run: run }) =>
              !expired && run.head_branch === branch && run.head_repository_id === run.repository_id);
            return String(ours.sort((a, b) => b.id - a.id)[0]?.workflow_run.id ?? '');
      - if: ${{ steps.copy.outputs.result != '' }}
        uses: actions/download-artifact@v4
        with:
          name: history
          run-id: ${{ steps.copy.outputs.result }}
          github-token: ${{ github.token }}
      - if: ${{ hashFiles('history.db') == '' && github.run_number != '1' && !inputs.start_history }}
        run: |
          echo '::error::The history is in no cache and no artifact. To start anew, run this workflow with start_history.'
          exit 1
      - run: scripts/nightly --label "$LABEL" --merge shards --db history.db --out report
      - if: ${{ !cancelled() && hashFiles('history.db') != '' }}
        uses: actions/cache/save@v4
        with:
          path: history.db
          key: ${{ steps.history.outputs.cache-primary-key }}
      - if: ${{ !cancelled() && hashFiles('history.db') != '' }}
        uses: actions/upload-artifact@v4
        with:
          name: history
          path: history.db
          overwrite: true
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: report
          overwrite: true
      - if: ${{ !cancelled() }}
        run: cat report/summary.md >>"$GITHUB_STEP_SUMMARY"
