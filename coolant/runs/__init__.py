"""An experiment from start to finish: train, predict, report, save, resume and search."""
