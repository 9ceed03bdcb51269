format: jb-book
root: book/index
parts:
  - caption: The core course
    numbered: 1
    chapters:
      - file: book/ch1/index
        sections:
          - file: book/ch1/notebooks
          - file: book/ch1/python
          - file: book/ch1/more-python
          - file: book/ch1/uncertainty
          - file: book/ch1/risk-and-odds
          - file: book/ch1/cleaning
      - file: book/ch2/index
        sections:
          - file: book/ch2/least-squares
          - file: book/ch2/fit-and-inference
          - file: book/ch2/assumptions
          - file: book/ch2/prediction
      - file: book/ch3/index
        sections:
          - file: book/ch3/why-regression
          - file: book/ch3/simple-linear
          - file: book/ch3/multiple
          - file: book/ch3/assumptions
          - file: book/ch3/logistic
          - file: book/ch3/model-fit
          - file: book/ch3/logistic-diagnostics
          - file: book/ch3/categorical
          - file: book/ch3/interactions
          - file: book/ch3/takeaways
          - file: book/ch3/further-reading
  - caption: Going further
    numbered: 1
    chapters:
      - file: book/ch4/index
        sections:
          - file: book/ch4/causal-diagrams
          - file: book/ch4/selection
          - file: book/ch4/propensity-scores
          - file: book/ch4/missing-data
          - file: book/ch4/measurement-error
      - file: book/ch5/index
        sections:
          - file: book/ch5/risk-ratios
          - file: book/ch5/standardisation
          - file: book/ch5/pitfalls
      - file: book/ch6/index
        sections:
          - file: book/ch6/log-outcomes
          - file: book/ch6/splines
          - file: book/ch6/robust-errors
      - file: book/ch7/index
        sections:
          - file: book/ch7/power
          - file: book/ch7/baseline-adjustment
          - file: book/ch7/subgroups
          - file: book/ch7/clustered-data
      - file: book/ch8/index
        sections:
          - file: book/ch8/building
          - file: book/ch8/performance
          - file: book/ch8/survival
          - file: book/ch8/external-validation
      - file: book/ch9/index
        sections:
          - file: book/ch9/tables-and-figures
          - file: book/ch9/writing
          - file: book/ch9/appraisal
  - caption: Other outcomes and designs
    numbered: 1
    chapters:
      - file: book/ch10/index
        sections:
          - file: book/ch10/rates
          - file: book/ch10/overdispersion
          - file: book/ch10/ordinal
      - file: book/ch11/index
        sections:
          - file: book/ch11/sampling
          - file: book/ch11/mantel-haenszel
          - file: book/ch11/matching
      - file: book/ch12/index
        sections:
          - file: book/ch12/kaplan-meier
          - file: book/ch12/cox
          - file: book/ch12/proportional-hazards
          - file: book/ch12/time-varying
          - file: book/ch12/competing-risks
  - caption: Practice
    chapters:
      - file: book/exercises/index
        sections:
          - glob: book/exercises/*
      - file: book/data/index
  - caption: Reference
    chapters:
      - file: book/reference/glossary
      - file: book/reference/formulas
      - file: book/reference/phrasebook
      - file: book/reference/schedule
      - file: book/reference/bibliography
