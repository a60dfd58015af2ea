validate:
  layers:
    - name: core
      paths: [core]
      portable: [freestanding, wasm32, "thumbv7m-none-eabi -mcpu=cortex-m3"]
