"""`make bench`: speed as ratios within one run, and growth with the number of samples."""
