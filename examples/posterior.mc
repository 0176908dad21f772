# The posterior mean of mu, and the evidence, from 200 observations of normal(mu, sigma).
# With --data y=examples/observations.csv:y, which holds simulated values, they are 5.259755 and 2.24354e-177.
param y[]
param sigma = 1.85

mu = normal(5, 1)  # The prior
squares = sum(i in 1:len(y), (y[i] - mu)^2)
likelihood = exp(-squares / (2 * sigma^2) - len(y) * log(sigma * sqrt(2 * pi)))

out evidence = likelihood
out weighted_mu = mu * likelihood
report posterior_mean = mean(weighted_mu) / mean(evidence)
