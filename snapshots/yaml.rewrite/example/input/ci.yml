steps:
  - name: Test
    uses: actions-rs/cargo@v1
    with:
      command: test
  - uses: actions-rs/cargo@v1
    with:
      command: fmt
      args: --check
