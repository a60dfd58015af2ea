version: 1
output:
  directory: "{target}test"
  comment: |
    Copyright The Store Authors
    SPDX-License-Identifier: MIT
naming:
  stub-type: "Fake{Name}"
validate:
  exclude:
    - third_party
    - ports/*/generated
