validate:
  migrations:
    - directory: db/schema
      constant: SCHEMA_VERSION   # a macro, enumerator or const that must equal the last number
      dialect: postgres          # for any but sqlite, the chain is not applied
