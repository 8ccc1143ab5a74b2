name: Test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.10"
      - name: Make the oldest environment that students may have
        run: |
          python -m venv build/student
          build/student/bin/pip install 'numpy==1.26.*' pandas matplotlib pytest jupyter
          echo "STUDENT_PYTHON=$PWD/build/student/bin/python" >> "$GITHUB_ENV"
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: make lint verify
      - run: make test

  macos:
    runs-on: macos-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: make quick
      - name: Seatbelt holds, and the model answers pass in it
        run: .venv/bin/python -m pytest tests/grading/test_refusal.py
      - run: make demo
      - run: make verify SECRETS=1
