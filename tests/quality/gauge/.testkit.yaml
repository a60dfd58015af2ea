validate:
  layers:
    - name: gauge
      paths: [gauge.c, gauge.h]
      efficacy: 90%
      reach: 90%
