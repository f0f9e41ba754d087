head_pred(eastbound, 1).
body_pred(has_car, 2).
body_pred(carries, 2).
body_pred(short, 1).
body_pred(long, 1).
body_pred(closed, 1).
body_pred(open, 1).
body_pred(coal, 1).
body_pred(fruit, 1).
body_pred(timber, 1).

type(eastbound, (train,)).
type(has_car, (train, car)).
type(carries, (car, load)).
type(short, (car,)).
type(long, (car,)).
type(closed, (car,)).
type(open, (car,)).
type(coal, (load,)).
type(fruit, (load,)).
type(timber, (load,)).

max_vars(4).
max_body(5).
