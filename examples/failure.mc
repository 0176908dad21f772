# The probability that a load exceeds a part's strength: 9.8963e-7.
# Without --adapt, it takes about 1.5e9 samples to meet --relative-tolerance 0.05.
param shape = 12
param scale = 356

strength = weibull(shape, scale)
load = lognormal(log(100), 0.14)
out failure = load > strength
