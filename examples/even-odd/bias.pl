enable_recursion.

head_pred(even, 1). direction(even, (in,)).
head_pred(odd, 1). direction(odd, (in,)).
body_pred(zero, 1). direction(zero, (in,)).
body_pred(previous, 2). direction(previous, (in, out)).
