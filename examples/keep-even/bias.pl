enable_recursion.
max_clauses(3).
max_body(5).

head_pred(evens, 2). type(evens, (list, list)). direction(evens, (in, out)).
body_pred(head, 2). type(head, (list, item)). direction(head, (in, out)).
body_pred(tail, 2). type(tail, (list, list)). direction(tail, (in, out)).
body_pred(empty, 1). type(empty, (list,)). direction(empty, (out,)).
body_pred(cons, 3). type(cons, (item, list, list)). direction(cons, (in, in, out)).
body_pred(even, 1). type(even, (item,)). direction(even, (in,)).
body_pred(odd, 1). type(odd, (item,)). direction(odd, (in,)).
