# fit_tree and the best splits, which are trees of depth 1.

from cpython.exc cimport PyErr_CheckSignals


cdef dict as_dicts(const Node* nodes, Criterion criterion):
    cdef list unfinished = []  # splits that await their right child
    cdef list right_nodes = []
    cdef dict holder = {}, parent = holder, made
    cdef str side = "left"
    cdef Py_ssize_t index = 0
    cdef Node node
    while True:
        node = nodes[index]
        if node.feature >= 0:
            made = {"feature": node.feature, "threshold": node.value, "left": None, "right": None}
            parent[side] = made
            unfinished.append(made)
            right_nodes.append(node.right)
            parent, side, index = made, "left", index + 1
            continue
        parent[side] = {"value": criterion.leaf_object(node.value)}
        if not unfinished:
            return holder["left"]
        parent, side, index = unfinished.pop(), "right", right_nodes.pop()
        PyErr_CheckSignals()


cdef root_split(X, y, type criterion):
    cdef Grower grower = Grower()
    grower.split_pure_root = True
    grower.fit(X, y, criterion, 1)
    cdef Node root = grower.nodes[0]
    return None if root.feature < 0 else (root.feature, root.value)


def best_gini_split(X, y):
    """Return the (feature, threshold) with the lowest size-weighted Gini impurity.

    Rows with X[:, feature] <= threshold go left. Ties go to the lowest feature, then the lowest
    threshold. The result is None only when every column is constant.
    """
    return root_split(X, y, Gini)


def best_mse_split(X, y):
    """Return the (feature, threshold) with the lowest size-weighted variance.

    Ties and constant columns are treated as in `best_gini_split`.
    """
    return root_split(X, y, Variance)


def fit_tree(X, y, max_depth, criterion):
    """Return a greedy CART tree for the criterion "gini" or "mse", as nested dicts.

    A split is {"feature", "threshold", "left", "right"}. A leaf is {"value"}: the majority label
    (the smallest on a tie) or the mean. A node is a leaf when it is at max_depth (the root is at
    0, and None sets no limit), is pure, or has no split.
    """
    if not isinstance(criterion, str) or criterion not in ("gini", "mse"):
        raise ValueError(f"criterion must be 'gini' or 'mse', not {criterion!r}")
    if max_depth is not None:
        max_depth = as_integer(max_depth, "max_depth")
        if max_depth < 0:
            raise ValueError(f"max_depth must be at least 0, not {max_depth}")
    cdef Grower grower = Grower()
    grower.fit(X, y, Gini if criterion == "gini" else Variance, max_depth)
    return as_dicts(grower.nodes, grower.criterion)
