# Testkit under its own validators. `./dev lint` runs the structural and test-quality groups.
validate:
  exclude:
    - examples # projects of their own
    - tests/tool/fuzz # the parser has no public header
  tests: [tests]
  public: [runtime/include]
  # The tables of docs/architecture.md: a folder may use those below it.
  layers:
    - name: cli
      paths: [tool/cli]
      uses: [validate, campaign, config, emit, suggest, resolve, scan, directive, support]
    - name: validate
      paths: [tool/validate]
      uses: [campaign, config, emit, suggest, resolve, scan, directive, support]
    - name: campaign
      paths: [tool/campaign]
      uses: [config, emit, suggest, resolve, scan, directive, support]
    - name: config
      paths: [tool/config]
      uses: [emit, suggest, resolve, scan, directive, support]
    - name: emit
      paths: [tool/emit]
      uses: [suggest, resolve, scan, directive, support]
    - name: suggest
      paths: [tool/suggest]
      uses: [resolve, scan, directive, support]
    - name: resolve
      paths: [tool/resolve]
      uses: [scan, directive, support]
    - name: scan
      paths: [tool/scan]
      uses: [directive, support]
    - name: directive
      paths: [tool/directive]
      uses: [support]
    - name: support
      paths: [tool/support]
    - name: runner
      paths: [runtime/runner]
      uses: [term, replay, chaos, bench, model, codec, concurrent, sim, engine, linearize, suite, smoke, builder,
             constants, stub, subject, trace, process, interpose, primitives, value, picture, core, include]
    - name: term
      paths: [runtime/term]
      uses: [replay, chaos, bench, model, codec, concurrent, sim, engine, linearize, suite, smoke, builder, constants,
             stub, subject, trace, process, interpose, primitives, value, picture, core, include]
    - name: replay
      paths: [runtime/replay]
      uses: [chaos, bench, model, codec, concurrent, sim, engine, linearize, suite, smoke, builder, constants, stub,
             subject, trace, process, interpose, primitives, value, picture, core, include]
    - name: chaos
      paths: [runtime/chaos]
      uses: [bench, model, codec, concurrent, sim, engine, linearize, suite, smoke, builder, constants, stub, subject,
             trace, process, interpose, primitives, value, picture, core, include]
    - name: bench
      paths: [runtime/bench]
      uses: [model, codec, concurrent, sim, engine, linearize, suite, smoke, builder, constants, stub, subject, trace,
             process, interpose, primitives, value, picture, core, include]
    - name: model
      paths: [runtime/model]
      uses: [codec, concurrent, sim, engine, linearize, suite, smoke, builder, constants, stub, subject, trace,
             process, interpose, primitives, value, picture, core, include]
    - name: codec
      paths: [runtime/codec]
      uses: [concurrent, sim, engine, linearize, suite, smoke, builder, constants, stub, subject, trace, process,
             interpose, primitives, value, picture, core, include]
    - name: concurrent
      paths: [runtime/concurrent]
      uses: [sim, engine, linearize, suite, smoke, builder, constants, stub, subject, trace, process, interpose,
             primitives, value, picture, core, include]
    - name: sim
      paths: [runtime/sim, runtime/sched, runtime/disk]
      uses: [engine, linearize, suite, smoke, builder, constants, stub, subject, trace, process, interpose,
             primitives, value, picture, core, include]
    - name: engine
      paths: [runtime/engine]
      uses: [linearize, suite, smoke, builder, constants, stub, subject, trace, process, interpose, primitives, value,
             picture, core, include]
    - name: linearize
      paths: [runtime/linearize]
      uses: [suite, smoke, builder, constants, stub, subject, trace, process, interpose, primitives, value, picture,
             core, include]
    - name: suite
      paths: [runtime/suite]
      uses: [smoke, builder, constants, stub, subject, trace, process, interpose, primitives, value, picture, core,
             include]
    - name: smoke
      paths: [runtime/smoke]
      uses: [builder, constants, stub, subject, trace, process, interpose, primitives, value, picture, core, include]
    - name: builder
      paths: [runtime/builder]
      uses: [constants, stub, subject, trace, process, interpose, primitives, value, picture, core, include]
    - name: constants
      paths: [runtime/constants]
      uses: [stub, subject, trace, process, interpose, primitives, value, picture, core, include]
    - name: stub
      paths: [runtime/stub]
      uses: [subject, trace, process, interpose, primitives, value, picture, core, include]
    - name: subject
      paths: [runtime/subject]
      uses: [trace, process, interpose, primitives, value, picture, core, include]
    - name: trace
      paths: [runtime/trace]
      uses: [value, core, include]
    - name: process
      paths: [runtime/process]
      uses: [interpose, primitives, value, picture, core, include]
    - name: interpose
      paths: [runtime/interpose]
      uses: [primitives, value, picture, core, include]
    - name: primitives
      paths: [runtime/primitives]
      uses: [value, picture, core, include]
    - name: value
      paths: [runtime/value]
      uses: [picture, core, include]
    - name: picture
      paths: [runtime/picture]
      uses: [core, include]
    - name: core
      paths: [runtime/core]
      uses: [include]
    - name: include
      paths: [runtime/include]
