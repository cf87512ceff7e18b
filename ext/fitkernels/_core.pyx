"""The compiled kernels.

They form one extension, so that calls between them inline and there is one library to build and
load. Each file uses only those above it.
"""

include "vector/paths.pxi"

include "base/inputs.pxi"
include "base/jobs.pxi"
include "base/masks.pxi"

include "distances/ranking.pxi"
include "distances/panels.pxi"
include "distances/pairwise.pxi"
include "distances/shortlist.pxi"
include "distances/search.pxi"
include "distances/sieve.pxi"
include "distances/kdtree.pxi"
include "distances/neighbors.pxi"

include "trees/wide.pxi"
include "trees/sorting.pxi"
include "trees/criteria.pxi"
include "trees/gini.pxi"
include "trees/variance.pxi"
include "trees/grow.pxi"
include "trees/fit.pxi"
include "trees/reading.pxi"
include "trees/predict.pxi"
