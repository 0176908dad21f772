# An up-and-out call under Heston's stochastic volatility, watched daily for a year. About 5.567.
const steps = 252
param strike = 100
param barrier = 130
param rate = 0.05
param kappa = 2     # How fast the variance returns to theta
param theta = 0.04
param xi = 0.3      # The volatility of the variance
param rho = -0.7

dt = 1/steps
log_price = log(100)
highest = log_price
variance = 0.04
for day in 1:steps {
  z = normal(0, 1)
  w = rho * z + sqrt(1 - rho^2) * normal(0, 1)
  v = max(variance, 0)  # Euler's scheme can step below zero
  spread = sqrt(v * dt)
  log_price += (rate - v/2) * dt + spread * z
  variance += kappa * dt * (theta - v) + xi * spread * w
  highest = max(highest, log_price)
}
out price = exp(-rate) * if(highest < log(barrier), max(exp(log_price) - strike, 0), 0)
