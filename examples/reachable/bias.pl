enable_recursion.

head_pred(reachable, 2).
body_pred(street, 2).
