template:
  bootstrap: 5

articles:
  - title: Manual
    navbar: ~
    contents: [dtree, by-hand, pruning, analysis, ensembles, methods]

reference:
  - title: Fit
    contents:
      - dtree-package
      - dtree
      - dtree-algorithms
      - dforest
      - dboost
      - dtree-data
      - dtree-limits
  - title: Predict and export
    contents:
      - predict.dtree_model
      - fitted.dtree_model
      - dt_export
  - title: Prune
    contents:
      - dt_complexity
      - dt_prune
  - title: Print and plot
    contents:
      - starts_with("print.")
      - starts_with("summary.")
      - starts_with("plot.")
  - title: Explain
    contents:
      - dt_nodes
      - dt_rules
      - dt_splits
      - dt_entropy
      - dt_explain
      - dt_importance
      - dt_tree
  - title: Evaluate and tune
    contents:
      - has_concept("evaluation")
  - title: Work with other packages
    contents:
      - has_concept("frameworks")
      - dtree-clusters
  - title: Textbook data
    contents:
      - has_concept("data sets")
