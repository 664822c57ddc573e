name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, python: "3.14", command: .ci/run }
          - { os: ubuntu-latest, python: "3.15", command: "python packaging/run_tests.py -m ''" }
          - { os: windows-latest, python: "3.14", command: python packaging/run_tests.py }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: ${{ matrix.command }}

  build:
    needs: test
    strategy:
      fail-fast: false
      matrix:
        include:
          # Debian 12, since a Linux build needs a C library as new as its builder's.
          - { os: ubuntu-latest, container: "python:3.14-bookworm" }
          - { os: windows-latest, container: "" }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - if: runner.os == 'Windows'
        uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - if: runner.os == 'Windows'
        run: choco install nsis --yes --no-progress
      - run: python packaging/build.py
      - if: runner.os == 'Windows'
        name: Install, run the self-test, and uninstall
        shell: pwsh
        run: |
          $folder = "$env:LOCALAPPDATA\Programs\SKT"
          Start-Process -Wait (Get-Item dist\*-setup.exe).FullName /S
          & "$folder\skt.exe" self-test
          if ($LASTEXITCODE) { exit $LASTEXITCODE }
          Start-Process -Wait "$folder\Uninstall.exe" /S
          if (Test-Path "$folder\skt.exe") { throw "The uninstaller left the program." }
      - uses: actions/upload-artifact@v7
        with:
          name: skt-${{ runner.os }}
          path: dist/
          compression-level: 0
          if-no-files-found: error
