/** The smallest scenarios that run, to build on. */

export const BLANK = `format = 1
title = "Untitled"

[variables]
x = 0
y = 1

[model]
update = '''
w ~ normal(0, 1)
x <- x - alpha*(x - y + w)
y <- y - beta*x
'''

[steps]
alpha = 0.05
beta = 0.005

[run]
steps = 2000
paths = 1000
`;

export const BLANK_DRIFTS = `format = 1
title = "Untitled"

[model]
f = "x - y"
g = "y"
x0 = 0
y0 = 1

[steps]
alpha = 0.05
beta = 0.005

[run]
steps = 2000
paths = 1000
`;

export const BLANK_MDP = `format = 1
title = "Untitled"

[mdp]
algorithm = "tdc"
discount = 0.9
transition = [[0.5, 0.5], [0.5, 0.5]]
reward = [0, 1]
features = [[1], [2]]

[steps]
alpha = 0.05
beta = 0.01

[run]
steps = 5000
paths = 500
`;
